// The person's files, the pool of worktrees and their setup, and --feature.
#include <csignal>

#include "scenario.hpp"

namespace ralph::e2e {

class Worktrees : public Scenario {
protected:
  Worktrees() {
    write(".gitignore", ".env\ndeps/\n");
    backlog({"a", "b"});
    agent();
  }

  const fs::path feature = root / "project-ralph-kites";
};

TEST_F(Worktrees, UncommittedChangesStayExactlyAsTheyAre) {
  sh("echo staged >README.md; git add README.md; echo unstaged >>README.md; echo new >notes.txt");
  const std::string snapshot = "status --porcelain; git diff; git diff --cached; git stash list";
  const std::string before = git(snapshot);
  EXPECT_TRUE(exits(run({"--no-worktree"}), 1, {"README.md", "notes.txt"}));
  EXPECT_TRUE(exits(run(), 0, {"worktree"}));
  EXPECT_EQ(landed(), (Lines{"a", "b"}));
  EXPECT_EQ(git(snapshot), before);
}

TEST_F(Worktrees, WorkWaitsForThePersonsEditAndThenLandsWithoutAnAgent) {
  write("a.txt", "mine\n");
  EXPECT_TRUE(exits(run(), 1, {"a.txt", "ralph/waiting/a"}));
  EXPECT_EQ(read("a.txt"), "mine\n");
  EXPECT_EQ(done_tasks(), Lines{"b"});
  fs::remove(project / "a.txt");
  EXPECT_TRUE(exits(run(), 0));
  EXPECT_EQ(calls(), (Lines{"implement a 1", "implement b 1"}));
  EXPECT_EQ(branches(), Lines{"main"});
}

TEST_F(Worktrees, AnIgnoredFileOfThePersonIsNotOverwritten) {
  write(".git/info/exclude", "a.txt\n");
  write("a.txt", "mine\n");
  agent("work; git add -f a.txt; claim");
  EXPECT_TRUE(exits(run({"--worktree", "--task", "a"}), 1, {"a.txt"}));
  EXPECT_EQ(read("a.txt"), "mine\n");
}

TEST_F(Worktrees, ThePersonsEditsToTheBacklogLandWithTheNextTick) {
  agent("mark started; await go; work; claim");
  Child& runner = start_run({"--worktree"});
  await("started");
  sh("sed -i 's/id: b/id: c/; 1i # My comment' tasks.yaml");
  mark("go");
  EXPECT_TRUE(exits(runner.finish(), 0));
  EXPECT_EQ(landed(), (Lines{"a", "c"}));
  EXPECT_THAT(git("show HEAD^:tasks.yaml"), HasSubstr("# My comment"));
  EXPECT_TRUE(is_tidy());
}

TEST_F(Worktrees, ATaskThatThePersonRemovesMeanwhileDoesNotLand) {
  agent("mark started; await go; work; claim");
  Child& runner = start_run({"--worktree"});
  await("started");
  sh("sed -i '/id: a/d' tasks.yaml");
  mark("go");
  EXPECT_TRUE(exits(runner.finish(), 0));
  EXPECT_EQ(landed(), Lines{"b"});
}

TEST_F(Worktrees, ATaskThatIsRewordedMeanwhileIsNotTickedForTheOldWork) {
  agent(R"(mark started; await go; echo "$RALPH_TASK_TITLE" >"$id.txt"; claim)");
  Child& runner = start_run({"--worktree", "--task", "a"});
  await("started");
  write("tasks.yaml", "tasks:\n  - {id: a, title: Something else, completed: false}\n");
  mark("go");
  runner.finish();
  EXPECT_TRUE(done_tasks().empty() || read("a.txt") == "Something else\n");
}

TEST_F(Worktrees, ACommitByThePersonMeansAnotherCheck) {
  Child& runner = start_run({"--worktree", "--task", "a", "--max-retries", "0", "--check",
                             "mark checking; await go; test ! -e mine.txt || test ! -e a.txt"});
  await("checking");
  commit_file("mine.txt", "mine\n");
  mark("go");
  EXPECT_TRUE(exits(runner.finish(), 1));
  EXPECT_THAT(landed(), testing::IsEmpty());
}

TEST_F(Worktrees, AreReusedWithTheirIgnoredFiles) {
  agent(R"(mkdir -p deps; touch "deps/$id"; ls deps >"$id.txt"; claim)");
  EXPECT_TRUE(exits(run({"--worktree", "--task", "a"}), 0));
  EXPECT_TRUE(exits(run({"--worktree"}), 0));
  EXPECT_EQ(read("b.txt"), "a\nb\n");
  EXPECT_FALSE(exists("deps"));
}

TEST_F(Worktrees, WhatOneHoldsIsSavedBeforeItIsReset) {
  EXPECT_TRUE(exits(run({"--worktree", "--task", "a"}), 0));
  write(fs::path(json_at(events("task_started").at(0), "/folder")) / "forgotten.txt", "mine\n");
  EXPECT_TRUE(exits(run({"--worktree"}), 0));
  EXPECT_FALSE(exists("forgotten.txt"));
  EXPECT_NE(git("log --all --reflog --format=%h -- forgotten.txt"), "");
}

TEST_F(Worktrees, ACheckThatPassesOnlyInTheCheckoutStopsTheRunUntilItsFileIsIncluded) {
  write(".env", "KEY=1\n");
  const Lines options{"--worktree", "--check", "test -e .env"};
  EXPECT_TRUE(exits(run(options), 1, {".worktreeinclude", "setup:"}));
  EXPECT_EQ(calls().size(), 1U);
  commit_file(".worktreeinclude", ".env\n");
  EXPECT_TRUE(exits(run(options), 0));
  EXPECT_EQ(calls().size(), 2U);
  EXPECT_EQ(git("ls-files .env"), "");
}

TEST_F(Worktrees, ADetectedCheckThatPassesOnlyInTheCheckoutIsNotExcused) {
  write_script(bin / "cargo", "test -e .env");
  write(".env", "KEY=1\n");
  commit_file("Cargo.toml", "");
  EXPECT_TRUE(exits(run({"--parallel"}), 1, {".worktreeinclude"}));
  EXPECT_THAT(landed(), testing::IsEmpty());
}

TEST_F(Worktrees, SetupIsDetectedAndRunsAgainWhenALockFileChanges) {
  write_script(bin / "npm", R"(echo "$1" >>"$SCRATCH/npm"; mkdir -p deps; cp package-lock.json deps/)");
  write("package-lock.json", "one\n");
  backlog({"a", "b", "c"});
  agent(R"(work; [ "$id" != b ] || echo two >package-lock.json; claim)");
  EXPECT_TRUE(exits(run({"--worktree", "--check", "grep -xf package-lock.json deps/package-lock.json"}), 0));
  EXPECT_EQ(read(scratch / "npm"), "ci\nci\n");
  EXPECT_EQ(calls().size(), 3U);
}

TEST_F(Worktrees, ASetupThatFailsStopsTheRunBeforeAnyAgent) {
  EXPECT_TRUE(exits(run({"--worktree", "--setup", "exit 3"}), 1, {"exit 3", "setup:"}));
  EXPECT_THAT(calls(), testing::IsEmpty());
}

TEST_F(Worktrees, AnEditableInstallPointsAtTheWorktree) {
  write(home / "venv/lib/python3.11/site-packages/editable.pth", (project / "code").string() + "\n");
  environment["VIRTUAL_ENV"] = home / "venv";
  EXPECT_TRUE(exits(run({"--worktree", "--task", "a", "--check", R"([ "$PYTHONPATH" = "$PWD/code" ])"}), 0));
}

TEST_F(Worktrees, AFeatureRunsBesideTheCheckoutAndResumesThere) {
  EXPECT_TRUE(exits(ralph({"agent", "1", "kites"}), 3, {feature}));
  EXPECT_TRUE(exits(ralph({"status"}), 0, {"ralph/kites"}));
  EXPECT_TRUE(exits(run({"--feature", "kites"}), 0));
  EXPECT_EQ(landed("ralph/kites"), (Lines{"a", "b"}));
  EXPECT_EQ(calls().size(), 2U);
  EXPECT_THAT(landed("main"), testing::IsEmpty());
  EXPECT_TRUE(is_tidy());
  project = feature;
  EXPECT_TRUE(is_tidy("ralph/kites"));
}

TEST_F(Worktrees, AFeatureResumesFromInsideItsFolderAfterACrash) {
  agent("touch half.txt; mark half; await never");
  Child& runner = start_run({"--feature", "kites"});
  await("half");
  runner.signal(SIGKILL);
  runner.finish();
  agent();
  project = feature;
  EXPECT_TRUE(exits(run({"--feature", "kites", "--no-worktree"}), 0));
  EXPECT_TRUE(exists("half.txt"));
  EXPECT_TRUE(is_tidy("ralph/kites"));
}

TEST_F(Worktrees, AFeatureWhoseFolderWasDeletedResumesFromItsBranch) {
  EXPECT_TRUE(exits(run({"--feature", "kites", "--task", "a"}), 0));
  fs::remove_all(feature);
  EXPECT_TRUE(exits(run({"--feature", "kites"}), 0));
  EXPECT_EQ(landed("ralph/kites"), (Lines{"a", "b"}));
}

TEST_F(Worktrees, AFeatureGetsTheIncludedFilesAndLeavesOtherFoldersAlone) {
  write(".env", "KEY=1\n");
  commit_file(".worktreeinclude", ".env\n");
  write(feature / "precious.txt", "mine\n");
  EXPECT_TRUE(exits(run({"--feature", "kites"}), 1, {feature}));
  EXPECT_EQ(read(feature / "precious.txt"), "mine\n");
  EXPECT_EQ(branches(), Lines{"main"});
  EXPECT_TRUE(exits(run({"--feature", "Other one", "--check", "test -e .env"}), 0));
}

TEST_F(Worktrees, AFailedTaskOfAFeatureCanBeRetriedFromTheCheckoutAsTheSummarySays) {
  agent("exit 1");
  EXPECT_TRUE(exits(run({"--feature", "kites", "--task", "a", "--max-retries", "0"}), 1, {"ralph retry a"}));
  agent();
  EXPECT_TRUE(exits(ralph({"retry", "a"}), 0));
  EXPECT_EQ(landed("ralph/kites"), Lines{"a"});
  EXPECT_THAT(landed("main"), testing::IsEmpty());
}

}  // namespace ralph::e2e
