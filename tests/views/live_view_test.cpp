#include <csignal>

#include "in_terminal.hpp"

namespace ralph::e2e {

using testing::ContainsRegex;
using LiveView = InTerminal;

TEST_F(LiveView, EachSlotShowsItsStepAboveTheTotalsAndNothingIsLeftBehind) {
  backlog({"a", "b", "c"});
  claude(R"sh(case $id in
    a) tool Read file_path "$PWD/README.md"; await edit; tool Edit file_path src/a.c; tool Bash command "make test";;
    b) [ "$attempt" = 2 ] || return 0; tool Write file_path tests/b.c;;
    esac; await "end.$id"; work; claim)sh");
  open(100, 30);
  enter("ralph --max-parallel 2 --retry-delay 0");
  see("Reading code +a Task a  README.md +0:[0-9]+\n");
  see("Writing tests +b Task b  tests/b.c +attempt 2 +0:[0-9]+\n");
  see("0/3 · 1 queued · \\$0.01");
  mark("edit");
  see("Testing +a Task a  make test");  // The last call of a burst.
  mark("end.a");
  see("█.* 1/3 · 0 queued · \\$0.02 · ETA");
  EXPECT_THAT(screen("-e"), ContainsRegex("\033\\[35m[^\n]*Writing tests"));
  mark("end.b");
  mark("end.c");
  expect_restored();
  EXPECT_THAT(screen(), AllOf(HasSubstr("3 tasks landed"), Not(HasSubstr("●")), Not(HasSubstr("queued"))));
}

TEST_F(LiveView, ItFitsAnyWidthThroughResizesWithWideCharacters) {
  commit_file("PRD.md", "- [ ] 日本語のとても長い題名がここに続いています 🚀 and on \033[2J\033]0;x\a to its end\n");
  agent("await end; work; claim");
  open(140, 20);
  enter("ralph --command agent");
  see("Working .*to its end +attempt 1 +0:[0-9]+\n");
  for (const int columns : {47, 48, 120, 24, 70}) {
    resize(columns, 20);
    const std::string shown = until("a footer of that width", [&](const std::string& text) {
      // The bar takes a fifth of the width.
      return count_of(text, "░") == static_cast<size_t>((columns - 1) / 5)
             && testing::Value(text, ContainsRegex("●[^\n]* 0:[0-9]+\n░[^\n]*\n*$"));
    });
    EXPECT_EQ(count_of(shown, "●"), 1) << shown;
  }
  EXPECT_THAT(screen("-J"), HasSubstr("ralph --command agent"));
  resize(3, 2);
  mark("end");
  await_event("run_ended");
  EXPECT_EQ(landed().size(), 1);
}

TEST_F(LiveView, ItIsCutToTheHeightOfTheTerminal) {
  backlog({"a", "b", "c", "d", "e", "f"});
  agent("await end; work; claim");
  open(80, 8);
  enter("ralph --command agent --max-parallel 6");
  EXPECT_EQ(count_of(see("3 more running"), "●"), 3);
  mark("end");
  expect_restored();
}

TEST_F(LiveView, AWaitForALimitCountsDown) {
  backlog({"a"});
  claude("usage_limit $(($(date +%s) + 7200))");
  open(100, 20);
  enter("ralph");
  const std::string first = see("Waiting +a Task a.*◷ [12]:[0-9:]+ until claude is back");
  const std::string countdown = first.substr(first.find("◷"), 12);
  until("another time", [&](const std::string& shown) { return count_of(shown, countdown) == 0; });
  press("C-c");
  expect_restored();
  EXPECT_THAT(screen(), Not(HasSubstr("◷")));
}

TEST_F(LiveView, ItMakesWayForTheShellWhenSuspendedOrEndedByForce) {
  backlog({"a"});
  agent("trap 'mark asked' TERM; mark ready; while :; do sleep 0.05; done");
  open(100, 20);
  enter("ralph --command agent");
  await("ready");
  see("░");
  press("C-z");
  expect_restored();
  EXPECT_THAT(screen(), Not(HasSubstr("░")));
  enter("fg");
  see("░");
  press("C-c");
  await("asked");
  press("C-c");
  expect_restored();
  EXPECT_THAT(screen(), Not(HasSubstr("░")));
}

TEST_F(LiveView, AKillLeavesNoModeChanged) {
  backlog({"a"});
  agent("await never");
  open(100, 20);
  enter("ralph --command agent");
  see("░");
  kill(foreground_pid("--command"), SIGKILL);
  enter("printf \"\\033[J\"");
  expect_restored();
}

TEST_F(LiveView, NoColourKeepsTheFooterAndADumbTerminalGetsPlainLines) {
  backlog({"a", "b"});
  agent("await end; work; claim");
  environment["NO_COLOR"] = "1";
  Child& grey = start_run({"--task", "a"}, Child::Streams::terminal);
  grey.wait_for("0/2 · 0 queued");
  mark("end");
  EXPECT_THAT(grey.finish().output, Not(ContainsRegex("\033\\[[0-9;]*m")));
  environment.erase("NO_COLOR");
  environment["TERM"] = "dumb";
  agent("sleep 0.3; work; claim");
  EXPECT_THAT(start_run({}, Child::Streams::terminal).finish().output,
              AllOf(HasSubstr("landed"), Not(HasSubstr("\033"))));
}

TEST_F(LiveView, WithoutATerminalThereArePlainLinesAndARegularAccount) {
  backlog({"a"});
  claude(R"(tool Edit file_path a.c; tool Bash command "npm test"; await end; work; claim)");
  Child& runner = start({});
  runner.wait_for("[a] Testing after ");
  mark("end");
  EXPECT_THAT(runner.finish().output, AllOf(HasSubstr(": Edit a.c; Bash npm test\n"), Not(HasSubstr("\033"))));
}

TEST_F(LiveView, VerboseStreamsWhatAgentsSayAndDo) {
  backlog({"a"});
  claude(R"(for n in 1 2 3; do tool Read file_path "$n.c"; done; echo Thinking aloud; work; claim)");
  EXPECT_TRUE(exits(ralph({"-v"}), 0, {"[a] > Read 1.c", "[a] > Read 2.c", "[a] > Read 3.c", "Thinking aloud"}));
}

TEST_F(LiveView, AReaderThatGoesAwayOrStopsReadingDoesNotHoldUpTheRun) {
  backlog({"a", "b", "c"});
  agent(
      R"(awk 'BEGIN { for (i = 0; i < 60000; i++) print "a line of some forty characters, number " i }'; work; claim)");
  sh("ralph --command agent -v --task a | true");
  EXPECT_EQ(landed(), Lines{"a"});
  Child& stuck = spawn({"/bin/sh", "-c", "ralph --command agent -v 2>&1 | { await read; cat; }"});
  wait_until("the other tasks", [&] { return landed().size() == 3; });
  mark("read");
  EXPECT_TRUE(exits(stuck.finish(), 0, {"were left out", "[c] landed", "2 tasks landed"}));
}

}  // namespace ralph::e2e
