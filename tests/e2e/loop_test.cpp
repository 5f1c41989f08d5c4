// A task's life with one agent: claims, retries, order, limits and the task file.
#include "scenario.hpp"

namespace ralph::e2e {

using Loop = Scenario;

TEST_F(Loop, LandsEachTaskAsOneCommitWithItsTickAndProgress) {
  backlog({"a", "b"});
  agent();
  EXPECT_TRUE(exits(run({"--check", "true"}), 0, {"2 tasks landed", "--worktree"}));
  EXPECT_EQ(git("log --format=%s"), "feat: b - Task b\nfeat: a - Task a\nPrepare\nStart");
  EXPECT_EQ(landed(), (Lines{"a", "b"}));
  EXPECT_EQ(git("show --format= --name-only HEAD^"), "a.txt\nprogress.txt\ntasks.yaml");
  EXPECT_EQ(count_of(git("show HEAD^:tasks.yaml"), "true"), 1U);
  EXPECT_EQ(branches(), Lines{"main"});
  EXPECT_TRUE(is_tidy());
  EXPECT_TRUE(exits(run(), 2, {"Nothing to do"}));
}

TEST_F(Loop, OrdersByDependenciesThenPriority) {
  backlog({"a, priority: 1, depends_on: [c]", "b, priority: 2", "c, priority: 3", "d, priority: 3"});
  agent();
  EXPECT_TRUE(exits(run(), 0, {"No passing check covered 4"}));
  EXPECT_EQ(landed(), (Lines{"b", "c", "a", "d"}));
}

TEST_F(Loop, ARetryContinuesAndIsToldWhatFailed) {
  backlog({"a"});
  agent(R"(echo "$attempt" >>a.txt; claim)");
  EXPECT_TRUE(exits(run({"--check", "grep -q 2 a.txt || { echo two is' 'missing; exit 7; }"}), 0));
  EXPECT_THAT(prompt("a", 2), testing::AllOf(HasSubstr("two is missing"), HasSubstr("status 7")));
  EXPECT_EQ(read("a.txt"), "1\n2\n");
}

TEST_F(Loop, FailedWorkIsKeptWhileOthersGoOnAndTheNextRunTriesAgain) {
  backlog({"a", "b, depends_on: [a]", "c"});
  agent();
  EXPECT_TRUE(exits(run({"--check", "test ! -e a.txt"}), 1, {"ralph/failed/a", "ralph retry a"}));
  EXPECT_EQ(calls(), (Lines{"implement a 1", "implement a 2", "implement a 3", "implement c 1"}));
  EXPECT_EQ(done_tasks(), Lines{"c"});
  EXPECT_TRUE(is_tidy());
  agent("test -e a.txt && work && claim");
  EXPECT_TRUE(exits(run(), 0));
  EXPECT_EQ(landed(), (Lines{"c", "a", "b"}));
  EXPECT_EQ(branches(), Lines{"main"});
}

TEST_F(Loop, WhatThePersonAddsToAFailedBranchIsUsed) {
  backlog({"a"});
  agent();
  const Lines options{"--check", "test -e help.txt", "--max-retries", "0"};
  EXPECT_TRUE(exits(run(options), 1));
  sh("git switch -q ralph/failed/a; touch help.txt; git add -A; git commit -qm Help; git switch -q main");
  EXPECT_TRUE(exits(run(options), 0));
  EXPECT_EQ(git("log -2 --format=%s"), "feat: a - Task a\nPrepare");
}

TEST_F(Loop, OnlyAClaimWithAChangeCounts) {
  backlog({"a"});
  for (const char* body : {"claim", "echo note >>progress.txt; mkdir .ralph; touch .ralph/x; claim", "work",
                           R"(work; cat "$prompt")", "work; echo 'I will say RALPH: DONE'", "work; claim; exit 1"}) {
    agent(body);
    EXPECT_TRUE(exits(run({"--max-retries", "0"}), 1)) << body;
    EXPECT_THAT(landed(), testing::IsEmpty()) << body;
    EXPECT_TRUE(is_tidy()) << body;
  }
}

TEST_F(Loop, OlderClaimsCountButOnlyForTheAgentsOwnTask) {
  backlog({"a", "b"});
  agent(R"(work; if [ "$id" = a ]; then sed -i s/false/true/ tasks.yaml; else echo '<promise>COMPLETE</promise>'; fi)");
  EXPECT_TRUE(exits(run(), 0));
  EXPECT_EQ(calls(), (Lines{"implement a 1", "implement b 1"}));
}

TEST_F(Loop, ABlockedTaskIsNotRetried) {
  backlog({"a"});
  agent("echo 'RALPH: BLOCKED which database?'");
  EXPECT_TRUE(exits(run(), 1, {"which database?"}));
  EXPECT_EQ(calls().size(), 1U);
  EXPECT_TRUE(exits(ralph({"status"}), 0, {"blocked", "which database?"}));
}

TEST_F(Loop, ThreeFailedTasksInARowStopTheRun) {
  backlog({"a", "b", "c", "d"});
  agent("exit 1");
  EXPECT_TRUE(exits(run({"--max-retries", "0"}), 1, {"3 tasks failed in a row"}));
  EXPECT_EQ(calls().size(), 3U);
}

TEST_F(Loop, TheIterationLimitLeavesTasksOpen) {
  backlog({"a", "b"});
  agent();
  EXPECT_TRUE(exits(ralph({"agent --flag", "1"}), 3, {"--max-iterations"}));
  EXPECT_EQ(landed(), Lines{"a"});
  EXPECT_TRUE(exits(run({"-m", "1"}), 0));
}

TEST_F(Loop, OneTaskCanBeChosen) {
  backlog({"first", "second", "third, depends_on: [first]"});
  agent();
  EXPECT_TRUE(exits(run({"--task", "secnod"}), 1, {"secnod", "second"}));
  EXPECT_TRUE(exits(run({"--task", "third"}), 1, {"waits for first"}));
  EXPECT_TRUE(exits(run({"--task", "second"}), 0));
  EXPECT_TRUE(exits(run({"--task", "second"}), 2));
  EXPECT_EQ(landed(), Lines{"second"});
}

TEST_F(Loop, TextFromATaskStaysText) {
  const std::string title = "$(mark one) `mark two`; {{id}} {prompt} \\u001b[31m../-x";
  commit_file("prd.json", R"({"userStories": [{"id": "--a b", "title": ")" + title + R"(", "passes": false}]})");
  agent(R"(echo "$RALPH_TASK_TITLE" >title.txt; printf '\033]0;title\007\n'; [ "$attempt" = 2 ] && claim)");
  const Result result = run({"--verbose", "--branch-per-task"});
  EXPECT_TRUE(exits(result, 0));
  EXPECT_THAT(result.text(), Not(HasSubstr("\x1b")));
  EXPECT_THAT(git("log --branches --format=%s"), HasSubstr("$(mark one) `mark two`; {{id}} {prompt}"));
  EXPECT_FALSE(exists(scratch / "one") || exists(scratch / "two"));
}

TEST_F(Loop, TheBacklogsBranchIsSwitchedTo) {
  commit_file("prd.json",
              R"({"branchName": "ralph/kites", "userStories": [{"id": "a", "title": "A", "passes": false}]})");
  agent();
  EXPECT_TRUE(exits(run(), 0));
  EXPECT_THAT(landed("main"), testing::IsEmpty());
  EXPECT_TRUE(is_tidy("ralph/kites"));
  git("switch -q main");
  EXPECT_TRUE(exits(run(), 2));
  EXPECT_EQ(calls().size(), 1U);
}

TEST_F(Loop, AnAgentMayAddTasksButNotRemoveThemOrTheirChecks) {
  backlog({"a", "b, verify: 'true && mark verified'", "c", "e"});
  agent(R"(work; claim; [ "$id" = a ] || exit 0
    sed -i "/id: c/d; s/mark verified/true/" tasks.yaml
    echo '  - {id: d, title: Found on the way, completed: false}' >>tasks.yaml)");
  EXPECT_TRUE(exits(run(), 0, {"Undid"}));
  EXPECT_EQ(landed(), (Lines{"a", "b", "c", "e", "d"}));
  EXPECT_TRUE(exists(scratch / "verified"));
}

TEST_F(Loop, AnAgentCannotDeleteTheTaskFileOrChangeTheSettings) {
  write(".ralph/config.yaml", "checks: {test: 'true'}\n");
  backlog({"a", "b"});
  agent("work; rm tasks.yaml; echo 'checks: {}' >.ralph/config.yaml; claim");
  EXPECT_TRUE(exits(run(), 0));
  EXPECT_EQ(done_tasks(), (Lines{"a", "b"}));
  EXPECT_THAT(read(".ralph/config.yaml"), HasSubstr("test"));
  EXPECT_TRUE(is_tidy());
}

TEST_F(Loop, ARunFromASubfolderWorksAtTheTop) {
  backlog({"a"});
  agent();
  fs::create_directories(project / "empty/folder");
  project /= "empty/folder";
  EXPECT_TRUE(exits(run({"--check", "test -e README.md"}), 0));
  project = root / "project";
  EXPECT_EQ(read("a.txt"), "a\n");
}

TEST_F(Loop, PromptsAndSubjectsCanBeReplaced) {
  write(".ralph/prompts/implement.md", "House rules for {{progress_file}}.\n");
  write(".ralph/config.yaml", "commit_message: '{{title}} ({{id}})'\n");
  write(home / "own.md", "My own words.\n");
  backlog({"a", "b"});
  agent();
  EXPECT_TRUE(exits(run({"--task", "a"}), 0));
  EXPECT_TRUE(exits(run({"--prompt", home / "own.md"}), 0));
  EXPECT_THAT(prompt("a"), HasSubstr("House rules for progress.txt."));
  EXPECT_THAT(prompt("b"), testing::AllOf(HasSubstr("My own words."), HasSubstr("Task b"), HasSubstr("RALPH: DONE")));
  EXPECT_EQ(git("log -1 --format=%s"), "Task b (b)");
}

TEST_F(Loop, NoHomeIsNeeded) {
  backlog({"a"});
  agent();
  environment["GIT_CONFIG_GLOBAL"] = home / ".gitconfig";
  environment.erase("HOME");
  EXPECT_TRUE(exits(run({"--worktree"}), 0));
}

TEST_F(Loop, AFolderThatAnAgentMadeReadOnlyDoesNotStopTheRun) {
  backlog({"a", "b"});
  agent(R"(if [ "$id" = a ]; then mkdir cache; touch cache/file; chmod a-w cache; else work; claim; fi)");
  EXPECT_TRUE(exits(run({"--max-retries", "0"}), 1));
  EXPECT_EQ(landed(), Lines{"b"});
  EXPECT_TRUE(is_tidy());
  sh("chmod -R u+w .");
}

TEST_F(Loop, AReaderThatGoesAwayDoesNotHarmTheRun) {
  backlog({"a", "b"});
  agent();
  sh("'" RALPH_BUILD_DIR "/bin/ralph' --command agent | true");
  EXPECT_EQ(landed(), (Lines{"a", "b"}));
}

TEST_F(Loop, ClosedStandardStreamsDoNotHarmTheRun) {
  backlog({"a"});
  agent();
  sh("'" RALPH_BUILD_DIR "/bin/ralph' --command agent <&- >&- 2>&-");
  EXPECT_EQ(landed(), Lines{"a"});
  for (const std::string& line : lines_of(read(journal()))) {
    EXPECT_THAT(line, testing::StartsWith("{"));
  }
}

}  // namespace ralph::e2e
