#include <gmock/gmock.h>

#include "cli/views/glance.hpp"

namespace ralph {
namespace {

std::string text_of(const Row& row) {
  std::string text;
  for (const Span& span : row) {
    text += span.text;
  }
  return text;
}

// Two slots and six tasks, of which `a` took 100 seconds, and `b` and `c` are running.
RunState run_under_way() {
  RunState state;
  state.apply({1000, RunStarted{.run = "1", .slots = 2}});
  state.apply({1000, BacklogRead{{{"a"}, {"b"}, {"c"}, {"d", "", TaskState::open, {"b"}}, {"e"}, {"f"}}}});
  state.apply({1000, TaskStarted{"a", "A", 1}});
  state.apply({1050, TaskStarted{"b", "長い題名 é of some length", 2}});
  state.apply({1100, TaskLanded{"a"}});
  state.apply({1100, TaskStarted{"c", "C", 1}});
  return state;
}

TEST(Activity, IsToldFromTheToolCall) {
  using enum ToolKind;
  const std::vector<std::tuple<ToolKind, std::string, std::string>> cases{
      {read, "tests/a_test.py", "Reading code"},
      {edit, "src/contest.js", "Implementing"},
      {edit, "src/a.spec.ts", "Writing tests"},
      {edit, "src/CartTest.java", "Writing tests"},
      {edit, "tasks/prd.json", "Updating PRD"},
      {edit, "progress.txt", "Logging"},
      {run, "cd web && npm run test:unit 2>&1 | tail", "Testing"},
      {run, "/bin/bash -lc 'cat tests/a.py'", "Reading code"},
      {run, "CI=1 python -m pytest -q", "Testing"},
      {run, "npx eslint src", "Linting"},
      {run, "npm install -D vitest", "Running"},
      {run, "cargo build", "Building"},
      {run, "git add tests", "Staging"},
      {run, "git add -A && git commit -m 'add a test; lint'", "Committing"},
      {delegate, "explore", "Delegating"},
      {other, "", "Working"}};
  for (const auto& [kind, subject, label] : cases) {
    EXPECT_EQ(activity_of(ToolCalled{"a", kind, "tool", subject}, RunStarted{.task_file = "tasks/prd.json"}).label,
              label)
        << subject;
  }
}

TEST(Progress, TheEndIsEstimatedByDealingTheQueueToTheSlots) {
  RunState state = run_under_way();
  EXPECT_EQ(progress_of(state).queued, 3);
  EXPECT_EQ(progress_of(state).ends, 1350);  // The slots are free at 1150 and 1200.
  EXPECT_EQ(status_of(*state.find("d"), state, true).word, "behind");
  state.apply({1110, TaskHeld{.task = "c", .hold = Hold::blocked}});
  EXPECT_EQ(progress_of(state).needs_person, 1);
  EXPECT_EQ(progress_of(state).queued, 3);
  state.apply({1120, Steered{"paused"}});
  EXPECT_FALSE(progress_of(state).ends);
}

TEST(Progress, AWaitForALimitDelaysTheEndButIsNotTakenForWork) {
  RunState state = run_under_way();
  state.apply({1100, WaitStarted{"engine", "limit", 9100}});
  EXPECT_EQ(progress_of(state).ends, 1350 + 8000);
  state.apply({9100, AgentStarted{"b"}});
  state.apply({9150, TaskLanded{"b"}});
  EXPECT_EQ(state.seconds_to_land(), 200);
}

TEST(Progress, TasksBehindOneThatIsPutDownAreNotQueued) {
  RunState state = run_under_way();
  state.apply({1110, TaskHeld{.task = "b", .hold = Hold::blocked}});
  EXPECT_EQ(progress_of(state).queued, 2);
  state.apply({1120, TaskRequeued{"b"}});
  EXPECT_EQ(progress_of(state).queued, 4);
  EXPECT_EQ(progress_of(state).needs_person, 0);
  EXPECT_EQ(progress_of(state, false).needs_person, 1);
}

TEST(Progress, WhatAnEarlierRunPutDownNeedsAPersonUnlessThisOneWillTryIt) {
  RunState state;
  state.apply({0, RunStarted{.held = {{"a"}, {"b"}, {"c"}}, .only = {"a", "b"}, .passed_over = {"b"}}});
  state.apply({0, BacklogRead{{{"a"}, {"b"}, {"c"}}}});
  EXPECT_EQ(progress_of(state).queued, 1);
  EXPECT_EQ(progress_of(state).needs_person, 2);
  state.apply({0, WorkDiscarded{"c"}});
  EXPECT_EQ(progress_of(state, false).needs_person, 2);
  EXPECT_EQ(state.held().size(), 2U);
}

TEST(Progress, RecoveryDoesNotLengthenAKilledRun) {
  RunState state = run_under_way();
  state.apply({1105, AgentStarted{"c", "implement"}});
  EXPECT_EQ(status_of(state.find("c")->steps[0], *state.find("c"), false).word, "interrupted");
  state.apply({50'000, RecoveryStarted{}});
  state.apply({50'000, TaskHeld{.task = "c", .hold = Hold::interrupted}});
  state.apply({50'000, RunEnded{Ending::crashed}});
  EXPECT_EQ(state.last_event(), 1105);
}

TEST(Footer, FitsEverySize) {
  RunState state = run_under_way();
  state.apply({1100, WaitStarted{"engine", "limit", 5000}});
  for (size_t columns = 1; columns < 130; ++columns) {
    for (size_t height = 1; height < 8; ++height) {
      const Rows rows = footer_rows(Glance(state), 1200, {columns, height});
      EXPECT_LT(rows.size(), height);
      for (const Row& row : rows) {
        ASSERT_EQ(columns_of(row), columns - 1) << text_of(row);
      }
    }
  }
}

TEST(Rows, WrapAtSpacesAndNeverInsideAWideCharacter) {
  Strings lines;
  std::ranges::transform(wrapped("one two three\n\n日本語の題名\tx\033[31m", 9), std::back_inserter(lines), text_of);
  EXPECT_THAT(lines, testing::ElementsAre("one two ", "three", "", "日本語の", "題名    x"));
  EXPECT_EQ(text_of(fit(Row{{"a"}, {"日本語"}}, 5)), "a日… ");
}

}  // namespace
}  // namespace ralph
