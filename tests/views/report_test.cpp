// `ralph status` and `ralph logs`.
#include "in_terminal.hpp"

namespace ralph::e2e {

using Reports = InTerminal;

TEST_F(Reports, StatusSaysWhatLandedFailedAndWaitsEachWithItsCommand) {
  backlog({"good", "bad", "stuck"});
  agent(R"(if [ "$id" = stuck ]; then echo "RALPH: BLOCKED no key"; else work; claim; fi)");
  run({"--max-retries", "0", "--check", "if [ -e bad.txt ]; then echo expected 3; false; fi"});
  EXPECT_THAT(ralph({"status"}).output,
              testing::ContainsRegex("Landed\n +landed +good +Task good +" + git("rev-parse --short=7 HEAD")
                                     + ".*Failed\n +failed +bad.*\\| expected 3\n.*`ralph retry bad`"
                                       ".*Waiting for you\n +blocked +stuck.*no key\n.*`ralph retry stuck`"));
}

TEST_F(Reports, ASavedReportIsMarkdownInWhichTextStaysText) {
  EXPECT_TRUE(exits(ralph({"status", "--save"}), 1, {"no run"}));
  commit_file("prd.json",
              R"({"userStories": [{"id": "a_b", "title": "<img src=x> [l](u) `<b>` *x", "passes": false}]})");
  agent("echo 'RALPH: BLOCKED see ![p](http://h/p)'");
  run();
  const fs::path file = journal().parent_path() / "report.md";
  EXPECT_TRUE(exits(ralph({"status", "--save"}), 0, {"Saved as " + file.string()}));
  EXPECT_TRUE(is_tidy());
  EXPECT_THAT(read(file),
              AllOf(HasSubstr("## Waiting for you"), HasSubstr(R"(**a\_b** \<img src=x\> \[l\](u) `<b>` \*x)"),
                    HasSubstr(R"(see !\[p\])"), HasSubstr("`ralph retry a_b`")));
  for (int time = 0; time < 2; ++time) {
    EXPECT_TRUE(exits(ralph({"status", "--save", "morning.md"}), 0));
  }
  EXPECT_EQ(read("morning.md"), read(file));
  EXPECT_TRUE(exits(ralph({"status", "--save", "README.md"}), 1, {"not a report"}));
  EXPECT_EQ(read("README.md"), "A project\n");
  EXPECT_TRUE(exits(ralph({"status", "a_b"}), 1, {"ralph logs a_b"}));
}

TEST_F(Reports, LogsFollowTheRunAndATaskThatHasNotStartedYet) {
  backlog({"a", "b"});
  agent(R"(echo "$id begins $attempt"; await "end.$id"; [ "$id$attempt" = b1 ] || { work; claim; })");
  Child& runner = start_run({"--check", "printf 'checked \\033[31mwell'"});
  await_event("agent_started");
  Child& events = start({"logs", "-f"});
  Child& task = start({"logs", "b", "--follow"});
  events.wait_for("[a] started");
  task.wait_for("b: Task b");
  EXPECT_TRUE(exits(ralph({"status"}), 0, {"Running as process", "Working"}));
  mark("end.a");
  task.wait_for("b begins 1");
  mark("end.b");
  EXPECT_TRUE(exits(runner.finish(), 0));
  EXPECT_TRUE(exits(events.finish(), 0, {"[b] landed", "Finished: 2 tasks landed"}));
  EXPECT_THAT(task.finish().output,
              testing::MatchesRegex(".*\nb begins 1\n== attempt 1: the agent stopped[^\n]*\n\n== [^\n]*\nb begins 2\n"
                                    "RALPH: DONE\n\n== [^\n]*check[^\n]*\nchecked well\n== landed\n"));
  EXPECT_TRUE(exits(ralph({"logs", "-f", "a"}), 0, {"a begins 1"}));
}

TEST_F(Reports, FollowingEndsWhenItsReaderHasGone) {
  backlog({"a"});
  agent("await end; work; claim");
  Child& runner = start_run();
  await_event("agent_started");
  EXPECT_THAT(sh("ralph logs -f | head -1; ralph logs -f a | head -1"), HasSubstr("a: Task a"));
  mark("end");
  EXPECT_TRUE(exits(runner.finish(), 0));
}

}  // namespace ralph::e2e
