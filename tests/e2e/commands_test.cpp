// The commands around a run, and steering one from another terminal.
#include <algorithm>

#include "scenario.hpp"

namespace ralph::e2e {

using Commands = Scenario;

TEST_F(Commands, HelpAndVersionNeedNoRepository) {
  project = home;
  EXPECT_TRUE(exits(ralph({"--help"}), 0, {"--max-parallel", "doctor"}));
  EXPECT_TRUE(exits(ralph({"help", "stop"}), 0, {"--now"}));
  EXPECT_TRUE(exits(ralph({"help", "settings"}), 0, {"max_retries"}));
  EXPECT_TRUE(exits(ralph({"help", "stauts"}), 1, {"status"}));
  EXPECT_EQ(ralph({"version"}).output, "ralph " RALPH_VERSION "\n");
}

TEST_F(Commands, InitWritesABacklogThatRunsAndNeverOverwrites) {
  commit_file("Cargo.toml", "");
  EXPECT_TRUE(exits(ralph({"init"}), 0, {"prd.json"}));
  EXPECT_THAT(read(".ralph/config.yaml"), HasSubstr("#   test: \"cargo test\""));
  agent();
  EXPECT_TRUE(exits(run({"--fast"}), 0));
  const std::string before = read("prd.json");
  write(".ralph/config.yaml", "max_retries: 1\n");
  EXPECT_TRUE(exits(ralph({"init"}), 0, {"Kept"}));
  EXPECT_EQ(read("prd.json"), before);
  EXPECT_EQ(read(".ralph/config.yaml"), "max_retries: 1\n");
}

TEST_F(Commands, InitMakesANewFolderAndSaysWhatItLacks) {
  EXPECT_TRUE(exits(ralph({"init", root / "new one"}), 0, {"git init"}));
  EXPECT_TRUE(exists(root / "new one/prd.json"));
  EXPECT_TRUE(exits(ralph({"init", "README.md"}), 1, {"README.md"}));
}

TEST_F(Commands, TheDemoNeedsNoAccountOrIdentity) {
  fs::remove(home / ".gitconfig");
  project = home;
  EXPECT_TRUE(exits(ralph({"demo"}), 0, {"SCRIPT", "attempt 1: the check", "3 tasks landed"}));
  EXPECT_TRUE(exits(ralph({"demo", "--parallel"}), 0, {"3 tasks landed"}));
}

TEST_F(Commands, ADryRunShowsTheRealCommandAndPromptAndChangesNothing) {
  commit_file("prd.json", R"({"branchName": "ralph/x", "userStories": [{"id": "a", "title": "A", "passes": false}]})");
  claude(R"(printf '%s\n' "$@" >"$SCRATCH/arguments"; work; claim)");
  const std::string before = sh("ls -AR . ~");
  EXPECT_TRUE(exits(ralph({"--dry-run", "--check", "true"}), 0, {"ralph/x", "stream-json", "RALPH: DONE"}));
  const std::string plan = ralph({"--dry-run", "--json", "--check", "true", "--", "--extra"}).output;
  EXPECT_EQ(sh("ls -AR . ~"), before);
  EXPECT_TRUE(exits(ralph({"--check", "true", "--", "--extra"}), 0));
  EXPECT_EQ(json_at(plan, "/prompt"), prompt("a"));
  for (size_t index = 0; const std::string& word : lines_of(read(scratch / "arguments"))) {
    EXPECT_EQ(json_at(plan, "/command/" + std::to_string(++index)), word);
  }
  EXPECT_THAT(read(scratch / "arguments"), HasSubstr("--extra"));
}

TEST_F(Commands, JsonOutputIsOneEventALine) {
  backlog({"a"});
  agent();
  const Lines lines = lines_of(run({"--json", "--check", "true"}).output);
  Lines types;
  std::ranges::transform(lines, std::back_inserter(types), [](const auto& line) { return json_at(line, "/type"); });
  std::erase(types, "notice");
  EXPECT_EQ(types,
            (Lines{"run_started", "backlog_read", "task_started", "attempt_started", "agent_started", "agent_ended",
                   "work_saved", "check_started", "check_ended", "landing_started", "task_landed", "run_ended"}));
  EXPECT_EQ(json_at(run({"--json"}).output, "/exit_status"), "2");
}

TEST_F(Commands, StatusAndLogsReportTheLatestRun) {
  backlog({"a", "b"});
  EXPECT_TRUE(exits(ralph({"status"}), 0, {"no run"}));
  EXPECT_TRUE(exits(ralph({"logs"}), 1, {"no run"}));
  agent(R"(echo "thinking about $id"; work; claim)");
  EXPECT_TRUE(exits(run({"--check", "echo the check speaks; test ! -e b.txt", "--max-retries", "1"}), 1));
  const std::string status = ralph({"status", "--json"}).output;
  EXPECT_EQ(json_at(status, "/done") + json_at(status, "/open") + json_at(status, "/cost_usd"), "11null");
  EXPECT_EQ(json_at(status, "/tasks/0/commit"), git("rev-parse HEAD"));
  EXPECT_TRUE(exits(ralph({"status"}), 0, {"1 task landed", "2 attempts", "ralph/failed/b"}));
  EXPECT_TRUE(exits(ralph({"logs"}), 0, {"[a] landed", "[b] failed"}));
  EXPECT_TRUE(exits(ralph({"logs", "b"}), 0, {"thinking about b", "the check speaks", "attempt 2"}));
  EXPECT_TRUE(exits(ralph({"logs", "nothing"}), 1, {"nothing"}));
}

TEST_F(Commands, RetryRepeatsTheLastRunsOptions) {
  backlog({"a", "b"});
  agent();
  EXPECT_TRUE(exits(run({"--check", "test -e \"$SCRATCH/fixed\"", "--max-retries", "0"}), 1));
  EXPECT_TRUE(exits(ralph({"retry", "b"}), 1));
  mark("fixed");
  EXPECT_TRUE(exits(ralph({"retry", "b"}), 0, {"without --task"}));
  EXPECT_EQ(landed(), Lines{"b"});
  EXPECT_EQ(branches(), (Lines{"main", "ralph/failed/a"}));
}

TEST_F(Commands, ATaskThatIsRetriedDuringARunNoLongerWaitsForAPerson) {
  backlog({"a", "b"});
  agent(R"(if [ "$id" = b ]; then await go; fi
           if [ -e "$SCRATCH/go" ]; then work; claim; else echo "RALPH: BLOCKED no key"; fi)");
  Child& runner = start_run();
  await_event("agent_started", 2);
  EXPECT_TRUE(exits(ralph({"retry", "a", "--dry-run"}), 0, {"would"}));
  EXPECT_TRUE(exits(ralph({"status"}), 0, {"Waiting for you"}));
  EXPECT_TRUE(exits(ralph({"retry", "a"}), 0));
  await_event("task_requeued");
  EXPECT_THAT(ralph({"status"}).text(), Not(HasSubstr("Waiting for you")));
  mark("go");
  EXPECT_TRUE(exits(runner.finish(), 0));
  EXPECT_EQ(landed(), (Lines{"b", "a"}));
}

TEST_F(Commands, ARetryOutlivesTheBatchInWhichItWasAskedFor) {
  backlog({"a", "b"});
  agent(R"(if [ "$id" = b ]; then await go; fi; [ ! -e "$SCRATCH/go" ] || { work; claim; })");
  Child& watcher = start_run({"--watch", "--interval", "0.1", "--max-retries", "0", "--max-iterations", "2"});
  await_event("agent_started", 2);
  EXPECT_TRUE(exits(ralph({"retry", "a"}), 0));
  await_event("task_requeued");
  mark("go");
  watcher.wait_for("[a] landed");
  watcher.signal(SIGTERM);
  EXPECT_TRUE(exits(watcher.finish(), 130));
}

TEST_F(Commands, TheLastToolCallOfAnAgentThatEndsAtOnceIsJournalled) {
  backlog({"a"});
  claude(R"(for name in First Middle Last; do
  echo '{"type":"assistant","message":{"content":[{"type":"tool_use","name":"'$name'","input":{}}]}}' >&3
done; work; claim)");
  EXPECT_TRUE(exits(ralph({}), 0));
  EXPECT_EQ(json_at(events("tool_called").back(), "/name"), "Last");
}

TEST_F(Commands, ARunThatIsStoppingCannotBePaused) {
  backlog({"a", "b"});
  agent("mark started; await go; work; claim");
  Child& runner = start_run();
  await("started");
  EXPECT_TRUE(exits(ralph({"stop"}), 0));
  await_event("steered");
  EXPECT_TRUE(exits(ralph({"pause"}), 1, {"is stopping"}));
  mark("go");
  EXPECT_TRUE(exits(runner.finish(), 3));
  EXPECT_EQ(events("steered").size(), 1U);
}

TEST_F(Commands, TheReportAdvisesOnlyWhatFitsTheRun) {
  backlog({"a", "b"});
  agent();
  EXPECT_THAT(run({"--task", "a", "--check", "false", "--max-retries", "0"}).text(), Not(HasSubstr("could not start")));
  EXPECT_THAT(run({"--branch-per-task"}).text(),
              testing::AllOf(HasSubstr("--branches="), Not(HasSubstr("ralph undo"))));
}

TEST_F(Commands, UndoRevertsATaskAndReopensIt) {
  backlog({"a", "b, depends_on: [a]"});
  agent();
  EXPECT_TRUE(exits(run(), 0));
  EXPECT_TRUE(exits(ralph({"undo", "a"}), 0, {"b is done and depends on it"}));
  EXPECT_FALSE(exists("a.txt"));
  EXPECT_EQ(done_tasks(), Lines{"b"});
  EXPECT_TRUE(is_tidy());
  EXPECT_TRUE(exits(ralph({"status"}), 0, {"1 task landed, 1 open", "the next run redoes it"}));
  EXPECT_TRUE(exits(ralph({"undo", "a"}), 1, {"nothing to undo"}));
  EXPECT_TRUE(exits(run(), 0));
  EXPECT_TRUE(exists("a.txt"));
}

TEST_F(Commands, AnUndoOnAnotherBranchLeavesTheReportAlone) {
  backlog({"a"});
  agent();
  EXPECT_TRUE(exits(run(), 0));
  git("switch -qc trial");
  EXPECT_TRUE(exits(ralph({"undo", "a"}), 0));
  EXPECT_TRUE(exits(ralph({"status"}), 0, {"1 task landed, 0 open"}));
}

TEST_F(Commands, UndoChangesNothingIfLaterWorkOrAnEditIsInTheWay) {
  backlog({"a", "b"});
  agent(R"(echo "$id" >README.md; claim)");
  EXPECT_TRUE(exits(run(), 0));
  EXPECT_TRUE(exits(ralph({"undo", "a"}), 1, {"README.md"}));
  EXPECT_TRUE(is_tidy());
  write("README.md", "mine\n");
  EXPECT_TRUE(exits(ralph({"undo", "b"}), 1, {"README.md"}));
  EXPECT_EQ(read("README.md"), "mine\n");
  EXPECT_EQ(done_tasks().size(), 2U);
}

TEST_F(Commands, AnUndoThatCannotBeCommittedChangesNothing) {
  backlog({"a"});
  agent();
  EXPECT_TRUE(exits(run(), 0));
  git("config commit.gpgSign true; git config gpg.program false");
  EXPECT_TRUE(exits(ralph({"undo", "a"}), 1));
  EXPECT_TRUE(is_tidy());
}

TEST_F(Commands, CleanKeepsUnmergedWorkUnlessTold) {
  backlog({"a", "b"});
  agent();
  EXPECT_TRUE(exits(run({"--worktree", "--task", "a"}), 0));
  EXPECT_TRUE(exits(run({"--worktree", "--check", "false", "--max-retries", "0"}), 1));
  EXPECT_TRUE(exits(ralph({"clean", "--dry-run"}), 0, {"Would remove"}));
  EXPECT_EQ(lines_of(git("worktree list")).size(), 2U);
  EXPECT_TRUE(exits(ralph({"clean"}), 0, {"Kept the branch ralph/failed/b"}));
  EXPECT_EQ(lines_of(git("worktree list")).size(), 1U);
  EXPECT_EQ(lines_of(sh("ls .git/ralph/runs")).size(), 1U);
  EXPECT_EQ(branches().size(), 2U);
  EXPECT_TRUE(exits(ralph({"clean", "--yes"}), 0));
  EXPECT_EQ(branches(), Lines{"main"});
  EXPECT_THAT(ralph({"status"}).text(), Not(HasSubstr("ralph/failed/b")));
  EXPECT_TRUE(exits(run({"--worktree"}), 0));
}

TEST_F(Commands, CleanKeepsAWorktreeWithStagedWork) {
  backlog({"a"});
  agent();
  EXPECT_TRUE(exits(run({"--worktree"}), 0));
  const fs::path worktree = json_at(events("task_started").at(0), "/folder");
  write(worktree / "mine.txt", "mine\n");
  git("-C '" + worktree.string() + "' add mine.txt");
  EXPECT_TRUE(exits(ralph({"clean"}), 0, {"Kept"}));
  EXPECT_TRUE(exists(worktree / "mine.txt"));
}

TEST_F(Commands, DoctorNamesEachProblemWithItsFix) {
  EXPECT_TRUE(exits(ralph({"doctor"}), 1, {"npm install", "ralph init", "apt install bubblewrap"}));
  claude();
  backlog({"a"});
  EXPECT_TRUE(exits(ralph({"doctor", "--check", "missing-tool test"}), 1, {"missing-tool"}));
  EXPECT_TRUE(exits(ralph({"doctor", "--check", "true"}), 0, {"claude", "tasks.yaml"}));
  EXPECT_THAT(calls(), testing::IsEmpty());
}

class Steering : public Scenario {
protected:
  Child& start_first_task(const Lines& options = {}) {
    backlog({"a", "b"});
    agent("work; mark started; await go; claim");
    Child& runner = start_run(options);
    await("started");
    return runner;
  }
};

TEST_F(Steering, NeedsARunner) {
  for (const char* command : {"pause", "resume", "stop"}) {
    EXPECT_TRUE(exits(ralph({command}), 1, {"not running"}));
  }
}

TEST_F(Steering, APauseGivesTheCheckoutBack) {
  Child& runner = start_first_task();
  EXPECT_EQ(json_at(ralph({"status", "--json"}).output, "/tasks/0/outcome"), "running");
  EXPECT_TRUE(exits(ralph({"pause"}), 0));
  await_event("steered");
  mark("go");
  wait_until("the checkout", [&] { return branches() == Lines{"main"}; });
  EXPECT_TRUE(exits(ralph({"status"}), 0, {"Paused"}));
  sh("sed -i 's/id: b/id: c/' tasks.yaml; echo mine >README.md");
  EXPECT_TRUE(exits(ralph({"resume"}), 0));
  EXPECT_TRUE(exits(runner.finish(), 0));
  EXPECT_EQ(landed(), (Lines{"a", "c"}));
  EXPECT_EQ(git("status --porcelain"), " M README.md");
}

TEST_F(Steering, StopLetsTheTaskFinish) {
  Child& runner = start_first_task();
  EXPECT_TRUE(exits(ralph({"stop"}), 0));
  await_event("steered");
  mark("go");
  EXPECT_TRUE(exits(runner.finish(), 3));
  EXPECT_EQ(landed(), Lines{"a"});
}

TEST_F(Steering, StopNowKeepsTheWorkOfAFeature) {
  Child& runner = start_first_task({"--feature", "kites"});
  EXPECT_TRUE(exits(ralph({"stop", "--now"}), 0));
  EXPECT_TRUE(exits(runner.finish(), 130));
  EXPECT_EQ(git("show ralph/unfinished/a:a.txt"), "a");
}

TEST_F(Steering, RetryReachesARunningLoop) {
  backlog({"a", "b"});
  agent(R"(if [ "$id" = b ]; then mark b; await go; fi; test -e "$SCRATCH/b" && work && claim)");
  Child& runner = start_run({"--max-retries", "0"});
  await("b");
  EXPECT_TRUE(exits(ralph({"retry", "b"}), 1));
  EXPECT_TRUE(exits(ralph({"retry", "a"}), 0));
  mark("go");
  EXPECT_TRUE(exits(runner.finish(), 0));
  EXPECT_EQ(landed(), (Lines{"b", "a"}));
}

}  // namespace ralph::e2e
