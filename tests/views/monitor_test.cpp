#include <csignal>

#include "in_terminal.hpp"

namespace ralph::e2e {

using Monitor = InTerminal;

TEST_F(Monitor, ItFollowsARunFromBeforeItsStartToAfterItsEnd) {
  backlog({"a", "b, depends_on: [a]"});
  agent(R"(echo "first words"; echo "new line" >"$id.txt"; await more; echo "later words"; await end; claim)");
  open(120, 30);
  enter("cd /; ralph monitor " + project.string());
  see("no run here yet");
  Child& runner = start_run({"--check", "echo the check speaks"});
  see("LIVE.*0/2.*a Task a +Working.*b Task b +behind.*first words");
  mark("more");
  see("later words");
  press("3");
  see("a.txt.*\\+new line");
  EXPECT_EQ(git("status --porcelain"), "?? a.txt");
  mark("end");
  EXPECT_TRUE(exits(runner.finish(), 0));
  see("ENDED.*2/2.*Finished: 2 tasks landed.*b Task b +landed.*b.txt.*feat: b - Task b.*\\[b\\] landed on main");
  press("Down Left");
  see("2 of 2.* a Task a\n.*the check speaks");
  press("q");
  expect_restored();
}

TEST_F(Monitor, ItsKeysPauseRetryAndStopTheRun) {
  backlog({"a", "b", "c"});
  agent(R"(if [ "$id" = a ] && [ ! -e "$SCRATCH/key" ]; then echo "RALPH: BLOCKED no key"; exit; fi
    await "end.$id"; work; claim)");
  Child& runner = start_run();
  open(120, 30);
  enter("ralph monitor");
  see("1 needs you.*b Task b +Working");
  press("t");
  see("Only a task that was put down");
  press("p");
  see("LIVE, paused");
  press("Down");
  see("no key.*ralph retry a");
  mark("key");
  press("t p");
  mark("end.b");
  see("a Task a +Working");
  press("s n");
  press("s y");
  see("LIVE, stopping");
  mark("end.a");
  EXPECT_TRUE(exits(runner.finish(), 3));
  EXPECT_EQ(landed(), (Lines{"b", "a"}));
  press("p");
  see("Nothing is running");
}

TEST_F(Monitor, ItTellsAKilledRunAndKeepsHostileTextAsText) {
  commit_file("prd.json",
              R"({"userStories": [{"id": "x", "title": "宽\u001b[2J\u001b[?1049l字 end", "passes": false}]})");
  agent(R"(printf 'said \033[?1049l\033[5;5H\tall\n'; await never)");
  Child& runner = start_run();
  open(60, 24);
  enter("ralph monitor");
  see("LIVE.*said +all");
  runner.signal(SIGKILL);
  runner.finish();
  see("KILLED.*x 宽.*字 end +interrupted");
  for (const auto& [columns, rows] : {std::pair(1, 1), std::pair(12, 5), std::pair(101, 3), std::pair(200, 60)}) {
    resize(columns, rows);
    press("Tab PageUp Down");
    until("a frame", [](const std::string& shown) { return count_of(shown, "ready>") == 0; });
  }
  see("KILLED.*┬.*Commits.*q quit");
  press("Escape");
  expect_restored();
}

TEST_F(Monitor, ALogThatIsScrolledUpHoldsStill) {
  backlog({"a"});
  agent(
      R"(awk 'BEGIN { for (i = 1; i <= 300; i++) print "line " i }'; await more; echo fresh; mark said; await never)");
  Child& runner = start_run();
  open(120, 30);
  enter("ralph monitor");
  see("line 300\n");
  press("Home");
  see("line 1\n");
  mark("more");
  await("said");
  press("p");
  EXPECT_THAT(see("paused"), HasSubstr("line 1\n"));
  press("End");
  see("fresh");
  press("s !");
  EXPECT_TRUE(exits(runner.finish(), 130));
}

TEST_F(Monitor, ItGivesTheTerminalBackOnEverySignal) {
  open(100, 20);
  for (const int number : {SIGINT, SIGTERM, SIGQUIT, SIGHUP}) {
    enter("ralph monitor");
    see("q quit");
    kill(foreground_pid("monitor"), number);
    expect_restored();
  }
  enter("ralph monitor");
  see("q quit");
  press("C-z");
  expect_restored();
  enter("fg");
  see("q quit");
  press("q");
  expect_restored();
}

TEST_F(Monitor, WithoutATerminalOrARepositoryItSaysSo) {
  EXPECT_TRUE(exits(ralph({"monitor"}), 1, {"needs a terminal", "ralph status"}));
  EXPECT_TRUE(exits(ralph({"monitor", "nowhere"}), 1, {"no folder nowhere"}));
}

}  // namespace ralph::e2e
