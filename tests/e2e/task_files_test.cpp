// Finding the task file, and showing how it was read.
#include "scenario.hpp"

namespace ralph::e2e {

using TaskFiles = Scenario;

TEST_F(TaskFiles, AreFoundInTheUsualPlacesWithProgressBesideThem) {
  for (const std::string name : {"PRD.md", "IMPLEMENTATION_PLAN.md", ".ralph/fix_plan.md", "plans/kites.md"}) {
    write(name, "- [ ] Sew the sail\n");
    EXPECT_TRUE(exits(ralph({"tasks"}), 0, {name, "Sew the sail"}));
    fs::remove(project / name);
  }
  commit_file("scripts/ralph/prd.json", R"({"userStories": [{"id": "a", "title": "A", "passes": false}]})");
  agent();
  EXPECT_TRUE(exits(run(), 0, {"scripts/ralph/prd.json"}));
  EXPECT_THAT(git("show HEAD:scripts/ralph/progress.txt"), HasSubstr("a: A"));
}

TEST_F(TaskFiles, OneInTheSettingsFolderIsTickedAndCommitted) {
  commit_file(".ralph/fix_plan.md", "- [ ] One\n- [ ] Two\n");
  agent();
  EXPECT_TRUE(exits(run({"-m", "1"}), 3));
  EXPECT_TRUE(exits(run({"--worktree"}), 0));
  EXPECT_EQ(git("show HEAD:.ralph/fix_plan.md"), "- [x] One\n- [x] Two");
  EXPECT_TRUE(is_tidy());
}

TEST_F(TaskFiles, SeveralWithOpenTasksAreListed) {
  write("plans/one.md", "- [ ] A\n");
  write("plans/two.md", "- [ ] B\n");
  EXPECT_TRUE(exits(ralph({"tasks"}), 1, {"plans/one.md", "plans/two.md", "--prd"}));
  write("plans/one.md", "- [x] A\n");
  EXPECT_EQ(json_at(ralph({"tasks", "--json"}).output, "/file"), "plans/two.md");
}

TEST_F(TaskFiles, AFinishedOneDoesNotSilentlyHideAnOpenOne) {
  write("prd.json", R"({"userStories": [{"id": "a", "title": "A", "passes": true}]})");
  commit_file("PRD.md", "- [ ] Sew the sail\n");
  agent();
  EXPECT_THAT(run().text(), HasSubstr("PRD.md"));
}

TEST_F(TaskFiles, ATickChangesNoOtherByte) {
  const std::string before = "\xEF\xBB\xBF# Kites\r\n\r\nFor windy days.\r\n\r\n* [ ] Sew\r\n\tUse nylon.\r\n* [ ] Fly";
  commit_file("my plans/the list.md", before);
  agent();
  EXPECT_TRUE(exits(run({"--prd", "my plans/the list.md", "-m", "1"}), 3));
  EXPECT_EQ(read("my plans/the list.md"), std::string(before).replace(before.find("[ ]"), 3, "[x]"));
  EXPECT_THAT(prompt("sew"), testing::AllOf(HasSubstr("For windy days."), HasSubstr("Use nylon.")));
}

TEST_F(TaskFiles, TasksShowsTheOrderAndWhatWaits) {
  backlog({"a, depends_on: [b]", "b"});
  EXPECT_TRUE(exits(ralph({"tasks"}), 0, {"waits for b", "Next: b"}));
  const std::string listing = ralph({"tasks", "--json"}).output;
  EXPECT_EQ(json_at(listing, "/tasks/0/id") + json_at(listing, "/next"), "ab");
  EXPECT_TRUE(exits(ralph({"tasks", "--graph"}), 0, {"flowchart TD", "t2 --> t1"}));
}

TEST_F(TaskFiles, TasksSaysWhyNothingIsReady) {
  commit_file("prd.json", R"({"tasks": [{"id": "a", "title": "A \"]", "status": "cancelled"},
    {"id": "b", "title": "B", "status": "open", "dependsOn": ["a"]}]})");
  EXPECT_TRUE(exits(ralph({"tasks"}), 0, {"Nothing is ready", "a (cancelled)"}));
  EXPECT_EQ(json_at(ralph({"tasks", "--json"}).output, "/next"), "null");
  EXPECT_TRUE(exits(ralph({"tasks", "--graph"}), 0, {"A #34;#93;"}));
  agent();
  EXPECT_TRUE(exits(run(), 1, {"ralph tasks"}));
}

TEST_F(TaskFiles, AChainOfTenThousandWorks) {
  std::string text = R"({"tasks": [{"id": "t0", "title": "T", "passes": false})";
  for (int number = 1; number < 10'000; ++number) {
    text.append(R"(,{"id": "t)").append(std::to_string(number)).append(R"(", "title": "T", "dependsOn": ["t)");
    text.append(std::to_string(number - 1)).append(R"("], "passes": false})");
  }
  write("prd.json", text + "]}");
  EXPECT_EQ(count_of(ralph({"tasks", "--graph"}).output, "-->"), 9999U);
}

}  // namespace ralph::e2e
