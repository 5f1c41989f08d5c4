// Programs that hang, flood or linger, and confinement.
#include "scenario.hpp"

namespace ralph::e2e {

class Supervision : public Scenario {
protected:
  Supervision() { backlog({"a"}); }
};

TEST_F(Supervision, AnAgentThatRunsTooLongIsEndedWithItsDaemons) {
  agent("setsid sleep 600 & while :; do echo busy; sleep 0.05; done");
  EXPECT_TRUE(exits(run({"--timeout", "0.3", "--max-retries", "0"}), 1, {"--timeout"}));
  EXPECT_THAT(processes(), testing::IsEmpty());
}

TEST_F(Supervision, ASilentAgentIsEnded) {
  agent("sleep 600");
  EXPECT_TRUE(exits(run({"--idle-timeout", "0.2", "--max-retries", "0"}), 1, {"--idle-timeout"}));
}

TEST_F(Supervision, ACheckThatHangsFails) {
  agent();
  EXPECT_TRUE(exits(run({"--check", "sleep 600", "--check-timeout", "0.2", "--max-retries", "0"}), 1, {"more than"}));
}

TEST_F(Supervision, ServersThatHoldTheOutputOpenDelayNothing) {
  agent("(trap '' TERM; mark serving; sleep 600) & await serving; work; claim");
  EXPECT_TRUE(exits(run({"--check", "sleep 600 &"}), 0));
  EXPECT_THAT(processes(), testing::IsEmpty());
}

TEST_F(Supervision, AnAgentThatLingersAfterItsResultIsEndedAndBelieved) {
  claude(R"(work; echo '{"type":"result","subtype":"success","result":"RALPH: DONE"}' >&3; sleep 600)");
  EXPECT_TRUE(exits(ralph({"--max-retries", "0"}), 0));
}

TEST_F(Supervision, MaxTimeStopsTheRunAndKeepsItTidy) {
  agent("work; sleep 600");
  EXPECT_TRUE(exits(run({"--max-time", "0.5"}), 3, {"--max-time"}));
  EXPECT_TRUE(is_tidy());
}

TEST_F(Supervision, NothingCanWaitOnTheTerminal) {
  const std::string ask = "(read -r answer </dev/tty); read -r answer; true";
  write_script(".git/hooks/pre-commit", ask);
  agent(ask + "; work; claim");
  EXPECT_TRUE(exits(start_run({"--check", ask}, Child::Streams::terminal).finish(), 0));
}

TEST_F(Supervision, AnyOutputReachesTheTranscriptAndLeavesJsonValid) {
  agent(R"(head -c 3000000 /dev/zero | tr '\0' x; printf '\n\377\376\000\033[2J\nlast words\n'; work; claim)");
  const Result result = run({"--json", "--verbose"});
  EXPECT_EQ(result.status, 0);
  for (const std::string& line : lines_of(result.output)) {
    EXPECT_NE(json_at(line, "/type"), "");
  }
  const std::string transcript = json_at(events("agent_started").at(0), "/transcript");
  EXPECT_GT(fs::file_size(journal().parent_path() / transcript), 3'000'000U);
  const std::string shown = ralph({"logs", "a"}).output;
  EXPECT_EQ(count_of(shown, "last words"), 1U);
  EXPECT_EQ(count_of(shown, "\x1b"), 0U);
}

TEST_F(Supervision, AnAgentNeedNotReadALongPrompt) {
  backlog({"a, description: " + std::string(200'000, 'x')});
  write_script(bin / "agent", "touch a.txt; echo 'RALPH: DONE'");
  EXPECT_TRUE(exits(run(), 0));
}

TEST_F(Supervision, AnAgentThatKillsItsOwnGroupOnlyFails) {
  agent(R"([ "$attempt" != 1 ] || kill -KILL 0; work; claim)");
  EXPECT_TRUE(exits(run(), 0));
  EXPECT_EQ(calls().size(), 2U);
}

TEST_F(Supervision, WithoutBubblewrapOneLineSaysSo) {
  agent();
  EXPECT_EQ(count_of(run().text(), "bubblewrap is not installed"), 1U);
}

class Confinement : public Supervision {
protected:
  void SetUp() override {
    if (!add_sandbox()) {
      GTEST_SKIP() << "bubblewrap does not work here";
    }
  }
};

TEST_F(Confinement, AgentsAndChecksWriteOnlyWhereTheyShould) {
  const std::string stray = "touch ~/stray .git/hooks/stray .git/ralph/stray; git config a.stray yes; true";
  agent(stray + "; touch ~/.cache/kept \"$TMPDIR/kept\" && work && git add -A && git commit -qm Mine && claim");
  EXPECT_TRUE(exits(run({"--check", stray}), 0));
  EXPECT_FALSE(exists(home / "stray") || exists(".git/hooks/stray") || exists(".git/ralph/stray"));
  EXPECT_THAT(read(".git/config"), Not(HasSubstr("stray")));
}

TEST_F(Confinement, AnAgentInAWorktreeCanCommitButNotTouchTheCheckout) {
  agent("touch '" + project.string() + "/stray'; work && git add -A && git commit -qm Mine && claim");
  EXPECT_TRUE(exits(run({"--worktree"}), 0));
  EXPECT_FALSE(exists("stray"));
}

TEST_F(Confinement, ADeniedWriteIsExplainedAndCanBeAllowed) {
  fs::create_directory(home / "data");
  backlog({"a", "b"});
  agent(R"(touch ~/data/"$id" || exit 1; work; claim)");
  EXPECT_TRUE(exits(run({"--task", "a", "--max-retries", "0"}), 1, {"sandbox_writable"}));
  EXPECT_TRUE(exits(run({"--task", "a", "--no-sandbox"}), 0));
  write(home / ".config/ralph/config.yaml", "sandbox_writable: [~/data]\n");
  EXPECT_TRUE(exits(run(), 0));
}

TEST_F(Confinement, HooksInTheWorkspaceAreConfined) {
  write_script(".husky/pre-commit", "mark hooked; touch ~/stray; true");
  commit_all();
  fs::remove(scratch / "hooked");
  git("config core.hooksPath .husky");
  agent();
  EXPECT_TRUE(exits(run(), 0));
  EXPECT_TRUE(exists(scratch / "hooked"));
  EXPECT_FALSE(exists(home / "stray"));
}

TEST_F(Confinement, AnEngineCanWriteItsOwnState) {
  claude("touch ~/.claude/session && work && claim");
  EXPECT_TRUE(exits(ralph({"--max-retries", "0"}), 0));
}

TEST_F(Confinement, ATimeoutEndsEverythingInside) {
  agent("setsid sleep 600 & sleep 600");
  EXPECT_TRUE(exits(run({"--timeout", "0.3", "--max-retries", "0"}), 1, {"--timeout"}));
  EXPECT_THAT(processes(), testing::IsEmpty());
}

}  // namespace ralph::e2e
