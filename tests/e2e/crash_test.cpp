// The runner dies, or is told to, and the same command carries on.
#include <csignal>

#include "scenario.hpp"

namespace ralph::e2e {

class Crash : public Scenario {
protected:
  // Starts a run whose agent does half of `a` and then hangs. In any later run it does the other half.
  Child& start_half_done(const Lines& options = {}, const std::string& first_half = "",
                         Child::Streams streams = Child::Streams::files) {
    backlog({"a"});
    agent("if [ -e half.txt ]; then work; claim; exit; fi\necho half >half.txt\n" + first_half
          + "\nmark half; await never");
    Child& runner = start_run(options, streams);
    await("half");
    return runner;
  }

  static void kill(Child& runner) {
    runner.signal(SIGKILL);
    runner.finish();
    await_no_processes();
  }

  void expect_carried_on(const Lines& options = {}) {
    agent("test -e half.txt && work && claim");
    EXPECT_TRUE(exits(run(options), 0));
    EXPECT_EQ(calls(), (Lines{"implement a 1", "implement a 1"}));
    EXPECT_EQ(git("show main:half.txt main:a.txt"), "half\na");
    EXPECT_EQ(landed(), Lines{"a"});
    EXPECT_EQ(branches(), Lines{"main"});
    EXPECT_TRUE(is_tidy());
  }

  void interrupt_with(int signal) {
    Child& runner = start_half_done();
    runner.signal(signal);
    EXPECT_TRUE(exits(runner.finish(), 130, {"interrupted"}));
    EXPECT_TRUE(is_tidy());
    expect_carried_on();
  }
};

TEST_F(Crash, SigintKeepsTheWork) { interrupt_with(SIGINT); }
TEST_F(Crash, SigtermKeepsTheWork) { interrupt_with(SIGTERM); }
TEST_F(Crash, SighupKeepsTheWork) { interrupt_with(SIGHUP); }

TEST_F(Crash, AClosedTerminalKeepsTheWork) {
  Child& runner = start_half_done({}, "", Child::Streams::terminal);
  runner.hang_up();
  EXPECT_EQ(runner.finish().status, 130);
  EXPECT_TRUE(is_tidy());
  expect_carried_on();
}

TEST_F(Crash, ASecondCtrlCDoesNotWaitForAStubbornAgent) {
  Child& runner =
      start_half_done({}, "trap 'mark asked' TERM; mark half; while :; do sleep 0.05; done", Child::Streams::terminal);
  runner.type("\x03");
  await("asked");
  runner.type("\x03");
  EXPECT_TRUE(exits(runner.finish(), 130));
  expect_carried_on();
}

TEST_F(Crash, KillingTheRunnerEndsDaemonsToo) {
  kill(start_half_done({"--worktree"}, "setsid sh -c 'sleep 600 &' </dev/null >/dev/null 2>&1"));
  EXPECT_TRUE(exits(ralph({"status"}), 0, {"killed"}));
  EXPECT_EQ(json_at(ralph({"status", "--json"}).output, "/state"), "crashed");
  expect_carried_on({"--worktree"});
}

TEST_F(Crash, WorkFromAWorktreeIsContinuedInTheCheckout) {
  kill(start_half_done({"--parallel"}));
  expect_carried_on();
}

TEST_F(Crash, ATornJournalLineIsTolerated) {
  kill(start_half_done());
  write(journal(), read(journal()) + R"({"type":"agent_ended","time":17)");
  EXPECT_TRUE(exits(ralph({"status"}), 0));
  expect_carried_on();
}

TEST_F(Crash, AJournalThatEndsInZerosIsTolerated) {
  kill(start_half_done());
  write(journal(), read(journal()) + std::string(500, '\0'));
  expect_carried_on();
}

TEST_F(Crash, ALostJournalLosesNoWork) {
  kill(start_half_done());
  write(journal(), "");
  agent();
  EXPECT_TRUE(exits(run(), 1, {"ralph/attempt/1", "git switch"}));
  EXPECT_TRUE(exists("half.txt"));
}

TEST_F(Crash, StaleLocksAreRemoved) {
  kill(start_half_done());
  sh("cd .git; touch index.lock HEAD.lock refs/heads/main.lock refs/heads/ralph/attempt/1.lock");
  expect_carried_on();
}

TEST_F(Crash, StaleLocksOfAWorktreeAreRemoved) {
  kill(start_half_done({"--worktree"}));
  sh("cd .git/worktrees/*; touch index.lock HEAD.lock");
  expect_carried_on({"--worktree"});
}

TEST_F(Crash, ALockThatWasThereBeforeTheRunIsNamed) {
  backlog({"a"});
  agent();
  write(".git/index.lock", "");
  const Result result = run();
  EXPECT_TRUE(result.status == 0 || exits(result, 1, {"index.lock"})) << result.text();
  EXPECT_EQ(git("branch --show-current"), "main");
}

TEST_F(Crash, TheTargetIsMovedBackAfterAnAgentCommittedToIt) {
  kill(start_half_done({}, "git switch -q main; git add -A; git commit -qm Unchecked"));
  expect_carried_on();
  EXPECT_THAT(git("log --format=%s"), Not(HasSubstr("Unchecked")));
}

TEST_F(Crash, AnAgentsTickDoesNotSurvive) {
  kill(start_half_done({}, "sed -i s/false/true/ tasks.yaml"));
  expect_carried_on();
}

TEST_F(Crash, WhatThePersonCommittedSinceIsKept) {
  kill(start_half_done());
  sh("git switch -q main; echo mine >mine.txt; git add mine.txt; git commit -qm Mine");
  agent();
  EXPECT_TRUE(exits(run(), 0));
  EXPECT_EQ(git("log -2 --format=%s"), "feat: a - Task a\nMine");
  EXPECT_EQ(read("half.txt"), "half\n");
}

TEST_F(Crash, ATaskThatThePersonAddedSinceIsKept) {
  kill(start_half_done());
  write("tasks.yaml", read("tasks.yaml") + "  - {id: b, title: Added, completed: false}\n");
  agent();
  EXPECT_TRUE(exits(run(), 0));
  EXPECT_EQ(landed(), (Lines{"a", "b"}));
}

TEST_F(Crash, SettingsThatThePersonWroteSinceAreKept) {
  kill(start_half_done());
  write(".ralph/config.yaml", "max_retries: 0\n");
  agent();
  const Result result = run();
  EXPECT_TRUE(exists(".ralph/config.yaml") || exits(result, 0, {"saved as"})) << result.text();
}

TEST_F(Crash, WorkThatWasFinishedWithoutAFurtherChangeLandsUnderItsOwnMessage) {
  backlog({"a"});
  agent("work; mark written; await never");
  Child& first = start_run();
  await("written");
  kill(first);
  agent();
  Child& second = start_run({"--check", "mark checking; await never"});
  await("checking");
  kill(second);
  EXPECT_TRUE(exits(run(), 0));
  EXPECT_EQ(calls().size(), 2U);
  EXPECT_EQ(landed(), Lines{"a"});
  EXPECT_EQ(branches(), Lines{"main"});
}

TEST_F(Crash, HeldWorkIsFoundThoughItsBranchWasBeingRenamed) {
  backlog({"a"});
  agent("echo half >half.txt");
  EXPECT_TRUE(exits(run({"--max-retries", "0"}), 1));
  Child& runner = start_run({"--worktree", "--setup", "mark setting-up; await never"});
  await("setting-up");
  kill(runner);
  git("branch -D ralph/failed/a");  // The first step of putting it down as unfinished.
  agent();
  EXPECT_TRUE(exits(run(), 0));
  EXPECT_EQ(read("half.txt"), "half\n");
}

TEST_F(Crash, APersonsCommitOnAHeldBranchOutlivesARetryThatAddsNothing) {
  backlog({"a"});
  agent();
  const Lines failing{"--max-retries", "0", "--check", "false"};
  EXPECT_TRUE(exits(run(failing), 1));
  git("switch -q ralph/failed/a");
  commit_file("mine.txt", "mine\n");
  const std::string mine = git("rev-parse HEAD");
  git("switch -q main");
  EXPECT_TRUE(exits(run(failing), 1));
  EXPECT_EQ(git("rev-parse ralph/failed/a"), mine);
}

TEST_F(Crash, ADeletedWorktreeIsMadeAgain) {
  kill(start_half_done({"--worktree"}));
  fs::remove_all(home / ".local");
  agent();
  EXPECT_TRUE(exits(run({"--worktree"}), 0));
  EXPECT_EQ(landed(), Lines{"a"});
  EXPECT_EQ(branches(), Lines{"main"});
}

TEST_F(Crash, AMovedRepositoryCarriesOn) {
  kill(start_half_done());
  fs::rename(project, root / "moved");
  project = root / "moved";
  expect_carried_on();
}

TEST_F(Crash, FinishedWorkNeedsNoSecondAgentRun) {
  backlog({"a"});
  agent();
  const Lines options{"--check", "mark checking; await go"};
  Child& runner = start_run(options);
  await("checking");
  kill(runner);
  EXPECT_THAT(landed("main"), testing::IsEmpty());
  mark("go");
  EXPECT_TRUE(exits(run(options), 0));
  EXPECT_EQ(calls(), Lines{"implement a 1"});
  EXPECT_TRUE(is_tidy());
}

TEST_F(Crash, TheNextRunWaitsForALandingThatGitIsStillMaking) {
  backlog({"a", "b"});
  agent();
  const fs::path real_git = fs::read_symlink(bin / "git");
  write_script(bin / "git",
               R"(case "$*" in *--ff-only*) mark landing; await go ;; esac; exec ')" + real_git.string() + R"(' "$@")");
  Child& first = start_run({"--worktree"});
  await("landing");
  first.signal(SIGKILL);
  first.finish();
  Child& second = start_run({"--worktree"});
  wait_until("the second runner", [&] { return count_of(ralph({"doctor"}).output, std::to_string(second.pid())) > 0; });
  mark("go");
  EXPECT_TRUE(exits(second.finish(), 0));
  EXPECT_EQ(landed(), (Lines{"a", "b"}));
  EXPECT_EQ(calls().size(), 2U);
}

TEST_F(Crash, EverySlotsWorkIsContinued) {
  backlog({"a", "b", "c"});
  agent(R"(echo half >"$id.half"; mark "$id"; await never)");
  Child& runner = start_run({"--parallel"});
  for (const char* id : {"a", "b", "c"}) {
    await(id);
  }
  kill(runner);
  agent(R"(test -e "$id.half" && work && claim)");
  EXPECT_TRUE(exits(run({"--max-parallel", "2", "--max-retries", "0"}), 0));
  EXPECT_THAT(landed(), testing::UnorderedElementsAre("a", "b", "c"));
  EXPECT_EQ(branches(), Lines{"main"});
}

TEST_F(Crash, ASecondRunnerNamesTheFirst) {
  Child& runner = start_half_done();
  EXPECT_TRUE(exits(run(), 1, {std::to_string(runner.pid())}));
  EXPECT_TRUE(exits(ralph({"clean"}), 1, {std::to_string(runner.pid())}));
  runner.signal(SIGTERM);
  runner.finish();
  expect_carried_on();
}

TEST_F(Crash, AStaleInProgressIsReopened) {
  commit_file("prd.json", R"({"stories": [{"id": "a", "title": "A", "status": "in_progress"}]})");
  agent();
  EXPECT_TRUE(exits(run(), 0, {"Reopened a"}));
  EXPECT_EQ(json_at(read("prd.json"), "/stories/0/status"), "done");
  EXPECT_TRUE(is_tidy());
}

TEST_F(Crash, AFullDiskStopsTheRunAndLosesNothing) {
  fs::create_directory(root / "disk");
  if (!add_tool("unshare") || !add_tool("mount") || try_sh("unshare -rm mount -t tmpfs none ../disk").status != 0) {
    GTEST_SKIP() << "a tmpfs cannot be mounted here";
  }
  backlog({"a"});
  agent(R"(if [ -e half.txt ]; then work; else echo half >half.txt; cat /dev/zero >../filler; fi; claim)");
  write_script(root / "on-a-small-disk", R"(mount -t tmpfs -o size=4m none ../disk
cp -R . ../disk/project; cd ../disk/project
"$1" --command agent --retry-delay 0; echo "first status $?"
rm ../filler
"$1" --command agent --retry-delay 0; echo "second status $?"
cp -R . ../../afterwards)");
  EXPECT_TRUE(exits(try_sh("unshare -rm ../on-a-small-disk '" RALPH_BUILD_DIR "/bin/ralph'"), 0,
                    {"No space left", "first status 1", "second status 0"}));
  project = root / "afterwards";
  EXPECT_EQ(git("show main:half.txt main:a.txt"), "half\na");
  EXPECT_TRUE(is_tidy());
}

}  // namespace ralph::e2e
