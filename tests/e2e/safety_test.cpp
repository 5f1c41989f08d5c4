// The person's files and the landed tree, in the corners where a reset or a commit could harm them.
#include <csignal>

#include "scenario.hpp"

namespace ralph::e2e {
namespace {

using Safety = Scenario;

TEST_F(Safety, AFileThatThePersonIgnoresIsNotCommittedWhenTheAgentRewritesTheIgnoreFile) {
  commit_file(".gitignore", "secrets.json\n");
  write("secrets.json", "mine\n");
  backlog({"a"});
  agent("echo dist > .gitignore; [ $attempt = 1 ] || echo secrets.json >> .gitignore; work; claim");
  EXPECT_TRUE(exits(run(), 0, {"`secrets.json` is the user's own"}));
  EXPECT_EQ(git("log --all --format=%h -- secrets.json"), "");
  EXPECT_EQ(read("secrets.json"), "mine\n");
}

TEST_F(Safety, IgnoredFilesSurviveABaseBranchThatDoesNotIgnoreThem) {
  backlog({"a"});
  git("switch -qc dev");
  commit_file(".gitignore", "data/\n");
  write("data/db", "mine\n");
  agent();
  EXPECT_TRUE(exits(run({"--branch-per-task", "--base-branch", "main"}), 0));
  EXPECT_EQ(read("data/db"), "mine\n");
}

TEST_F(Safety, AnEditDuringThePauseBeforeARetryIsSaved) {
  backlog({"a"});
  agent();
  Child& runner = start({"--command", "agent", "--retry-delay", "1h", "--check", "false"});
  await_event("attempt_failed");
  write("draft.txt", "mine\n");
  runner.signal(SIGINT);
  EXPECT_TRUE(exits(runner.finish(), 130, {"draft.txt"}));
  EXPECT_NE(git("log --reflog --format=%h -- draft.txt"), "");
}

TEST_F(Safety, ACheckCannotPassThanksToWhatAnotherHasFixed) {
  backlog({"a"});
  agent("echo bad > code.txt; claim");
  EXPECT_TRUE(
      exits(run({"--max-retries", "0", "--check", "echo good > code.txt", "--check", "grep good code.txt"}), 1));
  EXPECT_THAT(landed(), testing::IsEmpty());
}

TEST_F(Safety, ThePromptLeavesRoomForAServicesGuideWhenEverySectionIsFull) {
  std::string lines;
  while (lines.size() < 100'000) {
    lines += "- a line of some length\n";
  }
  write("progress.txt", "## Codebase Patterns\n" + lines + "## Older\n" + lines);
  commit_file("PRD.md", "# Plan\n\n" + std::string(20'000, 'x') + "\n\n## Tasks\n\n- [ ] a\n");
  agent();
  EXPECT_TRUE(exits(run({"--max-retries", "1", "--check", "cat progress.txt; false"}), 1));
  EXPECT_THAT(prompt("a", 2), HasSubstr("What went wrong"));
  EXPECT_LT(prompt("a", 2).size(), 12'000 - 900);
}

TEST_F(Safety, AnAmendThatDeletesTheLastTasksFileLandsWhole) {
  backlog({"a", "b"});
  agent("work; [ $id = a ] || { git rm -q a.txt; git add -A; git commit -q --amend --no-edit; }; claim");
  EXPECT_TRUE(exits(run({"--max-retries", "0"}), 0));
  EXPECT_FALSE(exists("a.txt"));
  EXPECT_THAT(landed(), testing::ElementsAre("a", "b"));
}

TEST_F(Safety, UndoFollowsAFeatureAndLeavesAnOlderTaskOfTheSameIdAlone) {
  backlog({"a"});
  agent("work; echo $RALPH_PORT $$ > unique.txt; claim");
  ASSERT_TRUE(exits(run(), 0));
  backlog({"a"});
  ASSERT_TRUE(exits(run({"--feature", "k"}), 0));
  const std::string before = git("rev-parse main");
  EXPECT_TRUE(exits(ralph({"undo", "a"}), 0, {"ralph/k"}));
  EXPECT_EQ(git("rev-parse main"), before);
}

TEST_F(Safety, ABranchThatWasSquashedIntoTheBaseIsNotMergedAgain) {
  backlog({"a, parallel_group: 1", "b, parallel_group: 2", "c, parallel_group: 3"});
  agent("echo $id > last.txt; claim");
  ASSERT_TRUE(exits(run({"--branch-per-task", "--max-iterations", "2"}), 3));
  sh("git merge -q --squash ralph/task-b && git commit -qm \"$(git log --format=%B main..ralph/task-b)\"");
  EXPECT_TRUE(exits(run({"--branch-per-task"}), 0));
}

}  // namespace
}  // namespace ralph::e2e
