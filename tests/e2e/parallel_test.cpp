// Slots, the merge queue, conflicts, and a branch for each task.
#include "scenario.hpp"

namespace ralph::e2e {

using testing::UnorderedElementsAre;
using Parallel = Scenario;

TEST_F(Parallel, AFreeSlotTakesTheNextTaskFromTheNewestState) {
  backlog({"slow, priority: 1", "b, priority: 2", "c, priority: 3"});
  agent(R"(case $id in slow) await c ;; c) test -e b.txt || exit; mark c ;; esac
    echo "$RALPH_SLOT $RALPH_PORT" >"$id.txt"; claim)");
  EXPECT_TRUE(exits(run({"--max-parallel", "2", "--max-retries", "0"}), 0));
  EXPECT_THAT(landed(), UnorderedElementsAre("slow", "b", "c"));
  EXPECT_EQ(read("b.txt"), read("c.txt"));
  EXPECT_NE(read("b.txt").substr(2), read("slow.txt").substr(2));
  EXPECT_TRUE(is_tidy());
}

TEST_F(Parallel, ManySlotsLandEachTaskOnceInAStraightLine) {
  Lines ids;
  for (char letter = 'a'; letter < 'm'; ++letter) {
    ids.emplace_back(1, letter);
  }
  backlog(ids);
  agent();
  EXPECT_TRUE(exits(run({"--max-parallel", "8", "--check", "true"}), 0));
  EXPECT_THAT(landed(), testing::UnorderedElementsAreArray(ids));
  EXPECT_EQ(done_tasks(), ids);
  EXPECT_EQ(calls().size(), ids.size());
  EXPECT_EQ(git("rev-list --merges HEAD"), "");
  EXPECT_EQ(branches(), Lines{"main"});
  EXPECT_TRUE(is_tidy());
}

TEST_F(Parallel, GroupsAndSharedFilesKeepTasksApart) {
  backlog({"a, parallel_group: 1, files: [x]", "b, parallel_group: 1, files: [x]", "c, parallel_group: 2"});
  agent(R"(echo "$id" >>x; claim)");
  EXPECT_TRUE(exits(run({"--parallel"}), 0));
  EXPECT_EQ(read("x"), "a\nb\nc\n");
  EXPECT_EQ(calls().size(), 3U);
}

class Queue : public Scenario {
protected:
  // `b` finishes while `a` is being checked, and that check ends only once b's has begun on top of it.
  Result run_overlapping(const std::string& verdict) {
    backlog({"a", "b"});
    agent(R"([ "$id" = a ] || await checking-a; work; claim)");
    return run({"--parallel", "--max-retries", "0", "--check",
                "if [ -e b.txt ]; then mark checking-b; elif [ -e a.txt ]; then mark checking-a; await checking-b; fi; "
                    + verdict});
  }
};

TEST_F(Queue, ChecksOverlapAndAreNotRepeated) {
  EXPECT_TRUE(exits(run_overlapping("test -e a.txt"), 0));
  EXPECT_EQ(landed(), (Lines{"a", "b"}));
  EXPECT_EQ(events("check_started").size(), 2U);
}

TEST_F(Queue, AFailureAheadCostsNoAttempt) {
  EXPECT_TRUE(exits(run_overlapping("test ! -e a.txt"), 1));
  EXPECT_EQ(landed(), Lines{"b"});
  EXPECT_FALSE(exists("a.txt"));
}

TEST_F(Queue, TasksThatPassOnlyApartDoNotBothLand) {
  EXPECT_TRUE(exits(run_overlapping("test ! -e a.txt || test ! -e b.txt"), 1));
  EXPECT_EQ(landed(), Lines{"a"});
}

TEST_F(Queue, SerialChecksNeverOverlap) {
  backlog({"a", "b", "c"});
  agent(R"(mark "$id"; await a; await b; await c; work; claim)");
  EXPECT_TRUE(exits(run({"--parallel", "--serial-checks", "--max-retries", "0", "--check",
                         R"(mkdir "$SCRATCH/busy" && sleep 0.1 && rm -r "$SCRATCH/busy")"}),
                    0));
}

class Conflict : public Scenario {
protected:
  // Both tasks write one file, and `a` lands first.
  void conflicting_agent(const std::string& resolve) {
    agent(R"(if [ "$role" = resolve ]; then )" + resolve + R"(
      elif [ "$id" = a ]; then await b; echo a >same.txt; claim
      else mark b; until git cat-file -e main:same.txt; do sleep 0.03; done; echo b >>same.txt; claim; fi)");
  }

  void SetUp() override { backlog({"a, description: Kites fly", "b, description: Boats float"}); }

  Child& open_menu() {
    conflicting_agent("claim");
    EXPECT_TRUE(exits(run({"--parallel", "--max-retries", "0", "--check", "! grep bad same.txt"}), 1,
                      {"ralph/conflict/b", "ralph merge"}));
    Child& menu = start({"merge"}, Child::Streams::terminal);
    menu.wait_for("Choose");
    return menu;
  }

  void expect_resolved() {
    EXPECT_EQ(read("same.txt"), "a\nb\n");
    EXPECT_EQ(landed(), (Lines{"a", "b"}));
    EXPECT_EQ(branches(), Lines{"main"});
    EXPECT_TRUE(is_tidy());
  }

  void expect_kept() {
    EXPECT_EQ(git("show ralph/conflict/b:same.txt main:same.txt"), "b\na");
    EXPECT_EQ(done_tasks(), Lines{"a"});
    EXPECT_TRUE(is_tidy());
  }

  const std::string both = R"(printf 'a\nb\n' >same.txt; claim)";
};

TEST_F(Conflict, AResolveRunIsToldBothIntents) {
  conflicting_agent(both);
  EXPECT_TRUE(exits(run({"--parallel"}), 0));
  EXPECT_THAT(prompt("b", 1, "resolve"), testing::AllOf(HasSubstr("Kites fly"), HasSubstr("Boats float")));
  expect_resolved();
}

TEST_F(Conflict, MarkersLeftBehindMeanTheTaskIsRedone) {
  conflicting_agent("claim");
  EXPECT_TRUE(exits(run({"--parallel"}), 0, {"markers"}));
  EXPECT_EQ(calls().back(), "implement b 2");
  expect_resolved();
}

TEST_F(Conflict, ADryRunOfMergeOnlyListsThem) {
  conflicting_agent("claim");
  EXPECT_TRUE(exits(run({"--parallel", "--max-retries", "0"}), 1));
  EXPECT_TRUE(exits(start({"merge", "--dry-run"}, Child::Streams::terminal).finish(), 0, {"ralph/conflict/b"}));
  expect_kept();
}

TEST_F(Conflict, ATerminalRunEndsWithTheMenu) {
  conflicting_agent("claim");
  Child& runner = start_run({"--parallel", "--max-retries", "0"}, Child::Streams::terminal);
  runner.wait_for("Choose");
  runner.type("5\n");
  EXPECT_TRUE(exits(runner.finish(), 1));
  EXPECT_TRUE(exits(ralph({"merge"}), 1, {"ralph/conflict/b", "terminal"}));
  expect_kept();
}

TEST_F(Conflict, MergeHasAnAgentTryAgain) {
  Child& menu = open_menu();
  conflicting_agent(both);
  menu.type("nonsense\n1\n");
  EXPECT_TRUE(exits(menu.finish(), 0));
  expect_resolved();
  EXPECT_TRUE(exits(ralph({"merge"}), 0, {"No finished work"}));
}

TEST_F(Conflict, MergeOpensTheEditor) {
  write_script(bin / "editor", R"(grep -q '<<<<<<<' "$1" && printf 'a\nb\n' >"$1")");
  environment["GIT_EDITOR"] = "editor";
  Child& menu = open_menu();
  const Lines before = calls();
  menu.type("2\ny\n");
  EXPECT_TRUE(exits(menu.finish(), 0));
  EXPECT_EQ(calls(), before);
  expect_resolved();
}

TEST_F(Conflict, WhatTheEditorLeavesMustPassTheChecks) {
  write_script(bin / "editor", R"(echo bad >"$1")");
  environment["GIT_EDITOR"] = "editor";
  Child& menu = open_menu();
  menu.type("2\ny\n");
  EXPECT_TRUE(exits(menu.finish(), 1));
  EXPECT_EQ(read("same.txt"), "a\n");
}

TEST_F(Conflict, MergeDeletesOnlyAfterConfirming) {
  Child& menu = open_menu();
  menu.type("3\nn\n");
  menu.finish();
  expect_kept();
  Child& again = start({"merge"}, Child::Streams::terminal);
  again.wait_for("Choose");
  again.type("3\ny\n");
  EXPECT_TRUE(exits(again.finish(), 0));
  EXPECT_EQ(branches(), Lines{"main"});
  EXPECT_TRUE(exits(run(), 0));
  expect_resolved();
}

TEST_F(Conflict, MergeAborts) {
  Child& menu = open_menu();
  menu.type("4\n");
  EXPECT_TRUE(exits(menu.finish(), 1));
  expect_kept();
}

TEST_F(Conflict, MergeKeepsTheBranch) {
  Child& menu = open_menu();
  menu.type("5\n");
  EXPECT_TRUE(exits(menu.finish(), 0));
  expect_kept();
}

using BranchPerTask = Scenario;

TEST_F(BranchPerTask, ADependentStartsFromTheMergeOfItsDependencies) {
  backlog({"a", "b", "c, depends_on: [a, b]", "d"});
  agent();
  const std::string before = git("rev-parse main");
  EXPECT_TRUE(exits(run({"--branch-per-task", "--parallel"}), 0));
  EXPECT_THAT(landed("ralph/task-c"), UnorderedElementsAre("a", "b", "c"));
  EXPECT_EQ(git("diff --name-only main ralph/task-d"), "d.txt");
  EXPECT_EQ(git("rev-parse main"), before);
  EXPECT_EQ(done_tasks().size(), 4U);
  git("merge -q --no-edit ralph/task-c ralph/task-d");
}

TEST_F(BranchPerTask, ALaterRunFindsTheBranchesOfEarlierGroupsOnTheBase) {
  backlog({"a, parallel_group: 1", "b, parallel_group: 2"});
  sh("git switch -qc release; touch release.txt; git add -A; git commit -qm Release; git switch -q main");
  agent();
  EXPECT_TRUE(exits(run({"--branch-per-task", "--base-branch", "relaese"}), 1, {"release"}));
  EXPECT_TRUE(exits(run({"--branch-per-task", "--base-branch", "release", "-m", "1"}), 3));
  EXPECT_TRUE(exits(run({"--branch-per-task", "--base-branch", "release"}), 0));
  EXPECT_EQ(git("diff --name-only main ralph/task-b"), "a.txt\nb.txt\nrelease.txt");
  EXPECT_EQ(git("status --porcelain --branch"), "## main\n M tasks.yaml\n?? progress.txt");
}

TEST_F(BranchPerTask, DependenciesThatConflictBlockTheTask) {
  backlog({"a", "b", "c, depends_on: [a, b]"});
  agent(R"(echo "$id" >same.txt; claim)");
  EXPECT_TRUE(exits(run({"--branch-per-task"}), 1, {"ralph/task-a", "conflict"}));
  EXPECT_EQ(done_tasks(), (Lines{"a", "b"}));
  EXPECT_EQ(git("status --porcelain --branch"), "## main\n M tasks.yaml\n?? progress.txt");
}

TEST_F(BranchPerTask, AnyTitleGetsAValidBranchOfItsOwn) {
  commit_file("PRD.md",
              "- [ ] Fix it!\n- [ ] Fix it?\n- [ ] 凧を作る\n- [ ] ..lock\n- [ ] Failed\n- [ ] Attempt\n- [ ] "
                  + std::string(300, 'x') + "\n");
  agent("touch work.txt; claim");
  git("branch ralph/fix-it");
  EXPECT_TRUE(exits(run({"--branch-per-task", "--parallel"}), 0));
  EXPECT_EQ(branches().size(), 9U);
  EXPECT_EQ(git("rev-parse ralph/fix-it"), git("rev-parse main"));
}

}  // namespace ralph::e2e
