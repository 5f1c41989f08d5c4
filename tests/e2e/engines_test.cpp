// Choosing an engine, its outages, money, and plugins.
#include "scenario.hpp"

namespace ralph::e2e {

class Engines : public Scenario {
protected:
  Engines() { backlog({"a", "b"}); }

  // Logs "ROLE ID MODEL" before the body.
  void claude_logging_models(const std::string& body) {
    claude(R"(echo "$role $id $model" >>"$SCRATCH/models"; )" + body);
  }
  Lines models() const { return lines_of(read(scratch / "models")); }

  void codex_using(const std::string& usage) {
    write_script(bin / "codex", R"(cat >/dev/null; touch "$RALPH_TASK_ID.codex"
echo '{"type":"item.completed","item":{"id":"1","type":"agent_message","text":"RALPH: DONE"}}'
echo '{"type":"turn.completed","usage":{)"
                                    + usage + "}}'");
  }
};

TEST_F(Engines, ClaudeIsPreferredAndAnotherCanBeNamedInSeveralWays) {
  claude();
  codex_using("");
  const auto engine = [&](Lines options) {
    options.insert(options.end(), {"--dry-run", "--json"});
    return json_at(ralph(options).output, "/engine");
  };
  EXPECT_EQ(engine({}), "claude");
  EXPECT_EQ(engine({"-t", "codex"}), "codex");
  EXPECT_EQ(engine({"codex exec --full-auto", "5"}), "codex");
  write(home / ".config/ralph/config.yaml", "engine: codex\nmodel: small\n");
  EXPECT_EQ(engine({}), "codex:small");
  write(".ralph/config.yaml", "model: large\n");
  EXPECT_EQ(engine({}), "codex:large");
  EXPECT_EQ(engine({"--claude", "--model", "opus"}), "claude:opus");
}

TEST_F(Engines, TasksAndRolesChooseTheirOwn) {
  backlog({"a, model: opus", "b", "c, engine: codex"});
  write(".ralph/config.yaml", "model: sonnet\nroles: {review: 'claude:haiku'}\n");
  claude_logging_models(R"(if [ "$role" = review ]; then echo 'RALPH: APPROVE'; else work; claim; fi)");
  codex_using("");
  EXPECT_TRUE(exits(ralph({"--review"}), 0));
  EXPECT_EQ(models(),
            (Lines{"implement a opus", "review a haiku", "implement b sonnet", "review b haiku", "review c haiku"}));
  EXPECT_TRUE(exists("c.codex"));
}

TEST_F(Engines, LaterAttemptsEscalate) {
  claude_logging_models(R"(work; [ "$id$model" = ahaiku ] || claim)");
  EXPECT_TRUE(exits(ralph({"--model", "haiku", "--escalate", "claude:opus", "--retry-delay", "0"}), 0));
  EXPECT_EQ(models(), (Lines{"implement a haiku", "implement a opus", "implement b haiku"}));
}

TEST_F(Engines, AUsageLimitIsWaitedOutAtNoCost) {
  claude(R"sh([ -e "$SCRATCH/limited" ] || { mark limited; usage_limit $(($(date +%s) + 2)); }; work; claim)sh");
  EXPECT_TRUE(exits(ralph({"-m", "2", "--max-retries", "0"}), 0, {"Waiting until"}));
  EXPECT_EQ(calls(), (Lines{"implement a 1", "implement a 1", "implement b 1"}));
}

TEST_F(Engines, ALimitHoldsEverySlotAndCanBeInterrupted) {
  backlog({"a", "b", "c"});
  claude(R"sh(mark "$id"; await b; [ "$id" = b ] || usage_limit $(($(date +%s) + 3600))
    await waiting; work; claim)sh");
  Child& runner = start({"--max-parallel", "2"});
  await_event("wait_started");
  mark("waiting");
  await_event("attempt_started", 3);
  EXPECT_TRUE(exits(ralph({"stop", "--now"}), 0));
  EXPECT_TRUE(exits(runner.finish(), 130));
  EXPECT_THAT(calls(), Not(testing::Contains("implement c 1")));
}

TEST_F(Engines, StopDoesNotWaitOutALimit) {
  claude(R"sh([ -e "$SCRATCH/limited" ] || { mark limited; usage_limit $(($(date +%s) + 20)); }; work; claim)sh");
  Child& runner = start({});
  await_event("wait_started");
  EXPECT_TRUE(exits(ralph({"stop"}), 0));
  EXPECT_TRUE(exits(runner.finish(), 3));
  EXPECT_EQ(calls().size(), 1U);
}

TEST_F(Engines, AFallbackTakesOverUntilTheReset) {
  claude_logging_models(R"sh(case $id$model in
    aopus) echo $(($(date +%s) + 2)) >"$SCRATCH/reset"; usage_limit "$(cat "$SCRATCH/reset")" ;;
    ahaiku) await reset-is-over ;;
    esac; work; claim)sh");
  Child& runner = start({"--model", "opus", "--fallback", "claude:haiku"});
  await_event("wait_started");
  const double until = std::stod(json_at(events("wait_started").at(0), "/until"));
  wait_until("the reset", [&] { return static_cast<double>(std::time(nullptr)) > until; });
  mark("reset-is-over");
  EXPECT_TRUE(exits(runner.finish(), 0, {"takes over"}));
  EXPECT_EQ(models(), (Lines{"implement a opus", "implement a haiku", "implement b opus"}));
}

TEST_F(Engines, ATransientErrorCostsNoAttempt) {
  claude(R"([ -e "$SCRATCH/down" ] || { mark down; api_error 529 'API Error: 529 Overloaded'; }; work; claim)");
  EXPECT_TRUE(exits(ralph({"--max-retries", "0", "--retry-delay", "0"}), 0));
}

TEST_F(Engines, TalkOfLimitsIsNoLimit) {
  claude("echo 'API Error: 429 rate limit, usage limit reached, invalid API key'; work; claim");
  EXPECT_TRUE(exits(ralph({}), 0));
  EXPECT_THAT(events("wait_started"), testing::IsEmpty());
}

TEST_F(Engines, ABadLoginStopsTheRunAtOnce) {
  claude("api_error 401 'Invalid API key'");
  EXPECT_TRUE(exits(ralph({}), 1, {"Invalid API key", "sign in"}));
  EXPECT_EQ(calls().size(), 1U);
  EXPECT_TRUE(is_tidy());
}

TEST_F(Engines, TheRunsBudgetCountsReviewsAndIsPassedOn) {
  backlog({"a", "b", "c"});
  claude(
      R"(echo "$*" >"$SCRATCH/arguments"; cost=0.5; [ "$role" = review ] && echo 'RALPH: APPROVE' || { work; claim; })");
  EXPECT_TRUE(exits(ralph({"--review", "--max-cost", "1.5"}), 3, {"--max-cost", "$1.50"}));
  EXPECT_EQ(calls().size(), 3U);
  EXPECT_THAT(read(scratch / "arguments"), HasSubstr("--max-budget-usd 0.5"));
  EXPECT_EQ(json_at(ralph({"status", "--json"}).output, "/cost_usd"), "1.5");
  EXPECT_TRUE(is_tidy());
}

TEST_F(Engines, ATasksBudgetEndsItsRetries) {
  claude(R"(cost=0.6; work; [ "$id" = a ] || claim)");
  EXPECT_TRUE(
      exits(ralph({"--max-task-cost", "1", "--max-retries", "9", "--retry-delay", "0"}), 1, {"--max-task-cost"}));
  EXPECT_EQ(calls(), (Lines{"implement a 1", "implement a 2", "implement b 1"}));
}

TEST_F(Engines, ASpentBudgetEndsTheOtherSlots) {
  claude(R"(work; if [ "$id" = a ]; then await b; cost=1; claim; else mark b; await never; fi)");
  EXPECT_TRUE(exits(ralph({"--parallel", "--max-cost", "1"}), 3, {"--max-cost"}));
  EXPECT_EQ(landed(), Lines{"a"});
  EXPECT_EQ(git("show ralph/unfinished/b:b.txt"), "b");
}

TEST_F(Engines, AnUnknownPriceIsNeverZeroAndCanBeSet) {
  codex_using(R"("input_tokens":1000000,"output_tokens":1000000)");
  agent();
  EXPECT_TRUE(exits(run({"--max-cost", "5"}), 1, {"cannot be measured"}));
  EXPECT_TRUE(exits(ralph({"--model", "homemade", "--max-cost", "5"}), 1, {"cannot be measured", "homemade"}));
  EXPECT_TRUE(exits(ralph({"--model", "homemade", "--task", "a"}), 0, {"unknown"}));
  EXPECT_EQ(json_at(ralph({"status", "--json"}).output, "/cost_usd"), "null");
  write(".ralph/config.yaml", "plugins: {prices: {models: {homemade: {input: 1, output: 2}}}}\n");
  EXPECT_TRUE(exits(ralph({"--model", "homemade", "--max-cost", "5"}), 0, {"homemade", "$3.00"}));
}

TEST_F(Engines, SubagentsGoToEnginesThatHaveThem) {
  claude();
  agent();
  EXPECT_TRUE(exits(ralph({"--multi-agent", "--dry-run"}), 0, {"--agents", "explorer", "planner", "test-runner"}));
  EXPECT_TRUE(exits(run({"--multi-agent"}), 0, {"cannot be given subagents"}));
}

TEST_F(Engines, ACommandCanTakeThePromptAsAnArgumentOrAFile) {
  write_script(bin / "agent", R"sh([ $# = 2 ] && [ "$1" = "$(cat "$2")
" ] && touch a.txt && echo 'RALPH: DONE')sh");
  EXPECT_TRUE(exits(ralph({"--command", "agent {prompt} {prompt_file}", "--task", "a", "--max-retries", "0"}), 0));
}

class Plugins : public Scenario {
protected:
  Plugins() {
    backlog({"a"});
    agent();
    fs::create_directories(own);
  }

  const fs::path own = home / ".local/share/ralph/plugins";
  const fs::path bundled = RALPH_BUILD_DIR "/lib/ralph/plugins";
};

TEST_F(Plugins, BrokenOnesAreNamedAndHarmNoOtherRun) {
  write(own / "ralph-engine-text.so", "not a library");
  fs::copy(RALPH_BUILD_DIR "/tests/e2e/plugins", own);
  EXPECT_TRUE(exits(ralph({"plugins"}), 0, {"ralph-engine-text.so", "ralph-engine-future.so", "crashed"}));
  EXPECT_TRUE(exits(ralph({"--engine", "future"}), 1, {"ralph-engine-future.so", "version", own}));
  EXPECT_TRUE(exits(ralph({"--engine", "exiting"}), 1, {"ralph-engine-exiting.so"}));
  write(own / "ralph-source-text.so", "not a library");
  write(own / "ralph-cost-text.so", "not a library");
  claude();
  EXPECT_TRUE(exits(ralph({}), 0));
}

TEST_F(Plugins, TheFirstFolderOfTheSearchPathWins) {
  const std::string name = "ralph-engine-command.so";
  for (const fs::path& folder : {own, home / "listed", home / "given", project / ".ralph/plugins", project}) {
    fs::create_directories(folder);
    fs::copy(bundled / name, folder);
  }
  EXPECT_TRUE(exits(ralph({"plugins", "--json"}), 0, {own / name}));
  environment["RALPH_PLUGIN_PATH"] = ":" + (home / "listed").string();
  EXPECT_TRUE(exits(ralph({"plugins", "--json"}), 0, {home / "listed" / name}));
  EXPECT_TRUE(exits(ralph({"plugins", "--json", "--plugin-dir", home / "given"}), 0, {home / "given" / name}));
}

TEST_F(Plugins, TheirSecretsDoNotReachAgentsOrChecks) {
  environment["RALPH_SLACK_URL"] = "not for agents";
  environment["ORDINARY"] = "inherited";
  agent(R"(env >"$SCRATCH/agent"; work; claim)");
  EXPECT_TRUE(exits(run({"--check", R"(env >"$SCRATCH/check")"}), 0));
  for (const char* name : {"agent", "check"}) {
    EXPECT_THAT(read(scratch / name), testing::AllOf(HasSubstr("inherited"), Not(HasSubstr("not for agents"))));
  }
}

TEST_F(Plugins, TheCommandNotifierGetsFailuresAndTheEnd) {
  write(home / ".config/ralph/config.yaml", "notify: [command]\nplugins: {command: {notify: tell}}\n");
  write_script(bin / "tell", R"(cat >>"$SCRATCH/told")");
  EXPECT_TRUE(exits(run({"--check", "false", "--max-retries", "0"}), 1));
  const Lines told = lines_of(read(scratch / "told"));
  ASSERT_EQ(told.size(), 2U);
  EXPECT_EQ(json_at(told[0], "/type") + " " + json_at(told[1], "/type"), "task_held run_ended");
  write_script(bin / "tell", "exit 4");
  EXPECT_TRUE(exits(run(), 0, {"status 4"}));
}

}  // namespace ralph::e2e
