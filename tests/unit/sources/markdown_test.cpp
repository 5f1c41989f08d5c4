#include "fixtures.hpp"

namespace ralph::testing {
namespace {

Strings titles_in(std::string_view document) { return each(markdown().list(document), &Task::title); }

TEST(Checklist, AcceptsBoxesAsPeopleTypeThem) {
  const Backlog backlog = markdown().list(
      "* [X] a\n+ [x ] b\n1. [ ] c\n2) [] d\n-[ ] e\n-\t[-]\tf\n- [ ]* g\n- [ ] ~~h~~ (moved)\n- [x] ~~i~~\n"
      "- [ ]**j**\n-\xC2\xA0[\xC2\xA0] k\n\n> - [ ] l");
  EXPECT_THAT(each(backlog, &Task::title),
              ElementsAre("a", "b", "c", "d", "e", "f", "g", "h (moved)", "i", "**j**", "k", "l"));
  std::string states;
  for (const Task& task : backlog.tasks) {
    states += std::string_view(" -xco").at(static_cast<size_t>(task.state));
  }
  EXPECT_EQ(states, "xx   -ocx   ");
  EXPECT_THAT(titles_in("[ ] a\n[x] b\n"), ElementsAre("a", "b"));
}

TEST(Checklist, TakesNothingElseForATask) {
  EXPECT_THAT(titles_in(R"(---
example:
- [ ] front matter
---
# Use `- [ ] this`
Write `- [ ] that`.

    - [ ] indented code

<!--
- [ ] comment
-->
- [x](https://example.com)
- [P] parallel
- [ ]
<details>
- [ ] real
  ````
  ```
  - [ ] fenced
  ````
## Legend
- [x] finished
)"),
              ElementsAre("real"));
}

TEST(Checklist, SortsTextIntoDetailsAndContext) {
  const Backlog backlog = markdown().list(R"(---
branchName: "ralph/kites"
---
Kites
=====
For windy days.

## Frame
- [ ] Cut the spars
	- [x] measure
	- [ ] saw
Use ash.

---
Last edited in May.

## Quality Gates
- `make lint` - style
- Everything looks right
)");
  EXPECT_EQ(backlog.tasks.at(0).details, "\t- measure\n\t- saw\nUse ash.\n\nPart of: Frame");
  EXPECT_EQ(backlog.tasks[0].line, 9U);
  EXPECT_THAT(backlog.context, AllOf(HasSubstr("For windy days."), HasSubstr("in May"), Not(HasSubstr("spars"))));
  EXPECT_EQ(backlog.branch, "ralph/kites");
  EXPECT_THAT(backlog.checks, ElementsAre("make lint"));
  EXPECT_EQ(backlog.shape, "nested checklist");
}

TEST(Checklist, NestsByIndentation) {
  EXPECT_THAT(titles_in("1. [ ] a\n  - [ ] inner\n - [ ] b\n- Group\n  - [ ] c\n- Group\n  - [ ] d\n"),
              ElementsAre("a", "b", "c", "d"));
}

TEST(Checklist, ReadsFields) {
  const Backlog backlog = markdown().list(R"(- [ ] Sew the sail
- [ ] Tie the tail
  - **Priority:** High | **Size**: L
  - Depends on: sew the sail, which must be dry
  - _Model: opus_
  - Verify: `make tail` and `make lint`
  - Verify: `ls tail` prints nothing
  - Files:
    - Modify: `tail.c`
  - Acceptance criteria:
    - It is long
      and red
  - Parallel group: 2
- [ ] Fly
  Dependencies: wind, T009
  Blocked by: Tie the tial
  Verify:
  ```sh
  cd field
  ./fly
  ```
)");
  const Task& tail = backlog.tasks.at(1);
  EXPECT_EQ(std::tuple(tail.priority, tail.length, tail.model, tail.group), std::tuple(1, 4, "opus", 2));
  EXPECT_THAT(tail.depends_on, ElementsAre("sew-the-sail"));
  EXPECT_THAT(tail.verify, ElementsAre("make tail", "make lint"));
  EXPECT_THAT(tail.files, ElementsAre("tail.c"));
  EXPECT_THAT(tail.criteria, ElementsAre("It is long and red"));
  EXPECT_THAT(tail.details, HasSubstr("prints nothing"));
  EXPECT_THAT(backlog.tasks.at(2).depends_on, ElementsAre("T009", "Tie the tial"));
  EXPECT_THAT(backlog.tasks[2].verify, ElementsAre("cd field\n./fly"));
}

TEST(Checklist, UsesLabelsAsIdsWhereTheyAreUnique) {
  EXPECT_THAT(each(markdown().list("- [ ] API-1: a\n- [ ] 1. b\n- [ ] 1. c\n"), &Task::id),
              ElementsAre("API-1", "1-b", "1-c"));
}

TEST(Checklist, TakesPhasesFromHeadings) {
  const Backlog backlog = markdown().list(
      "- [ ] a\n## Phase 1\n- [ ] b\n### Tests\n- [ ] c\n## 🚀 Milestone 2\n- [ ] d\n"
      "  Depends on: Phase 1\n");
  EXPECT_THAT(each(backlog, &Task::phase), ElementsAre(1, 2, 2, 3));
  EXPECT_THAT(backlog.tasks[3].depends_on, ElementsAre("b", "c"));
  EXPECT_THAT(each(markdown().list("## High\n- [ ] a\n## Low\n- [ ] b\n"), &Task::phase), ElementsAre(0, 0));
}

TEST(SpecKit, RunsNeighbouringParallelTasksTogether) {
  const std::string document =
      "### User Story 1\n- [ ] T001 a\n- [ ] T002 [P] b\n- [ ] T003 [P] c\n"
      "### User Story 2\n- [ ] T004 [P] d\n- [ ] T005 e (depends on T001-T003)\n";
  const Backlog backlog = markdown().list(document);
  EXPECT_THAT(each(backlog, &Task::phase), ElementsAre(1, 2, 2, 3, 4));
  EXPECT_THAT(backlog.tasks[4].depends_on, ElementsAre("T001", "T002", "T003"));
  EXPECT_EQ(markdown().record(document, "T001"), replaced(document, "[ ] T001", "[X] T001"));
}

TEST(Kiro, RunsLeavesInOrderAndTicksAParentWithItsLastRequiredTask) {
  const std::string document =
      "- [ ] 1. Hull\n  Oak.\n  - [x] 1.1 a\n- [ ] 1.2 b\n  - [ ] step\n- [ ]* 1.3 c\n"
      "- [ ]* 2. Paint\n  - [ ] 2.1 d\n- [ ] 3. e\n";
  const Backlog backlog = markdown().list(document);
  EXPECT_THAT(each(backlog, &Task::id), ElementsAre("1.1", "1.2", "1.3", "2.1", "3"));
  EXPECT_THAT(each(backlog, &Task::phase), ElementsAre(1, 2, 3, 4, 5));
  EXPECT_EQ(backlog.tasks[3].state, TaskState::optional);
  EXPECT_THAT(backlog.context, HasSubstr("Oak."));
  const std::string ticked = markdown().record(document, "1.2");
  EXPECT_EQ(ticked, replaced(replaced(document, "[ ] 1. ", "[x] 1. "), "[ ] 1.2", "[x] 1.2"));
  EXPECT_EQ(markdown().record(ticked, "1.2", TaskState::open), document);
}

TEST(Headings, AreStoriesWhoseBoxesAreCriteria) {
  const std::string document =
      "### US-001: Moor\nGently.\n\n**Acceptance Criteria:**\n- [X] Rope\n- [ ] Knot\n"
      "- [ ]* Flag\n#### AC-1: Fenders\n- [ ] Out\n### FR-1: Floats\n## Later\n- [ ] Party\n";
  const Backlog backlog = markdown().list(document);
  ASSERT_THAT(each(backlog, &Task::id), ElementsAre("US-001"));
  EXPECT_THAT(backlog.tasks[0].criteria, ElementsAre("Rope", "Knot", "(optional) Flag", "Out"));
  EXPECT_THAT(backlog.tasks[0].details, StartsWith("Gently."));
  EXPECT_EQ(backlog.shape, "story headings; 1 other box is not a task");
  EXPECT_EQ(markdown().record(document, "US-001"),
            replaced(replaced(document, "[ ] Knot", "[X] Knot"), "[ ] Out", "[X] Out"));
}

TEST(Headings, AreTasksOnlyWhereTheDocumentMeansThem) {
  const std::vector<std::pair<std::string, Strings>> cases{
      {"## Story 1: s\n### Task 1: a\n- [ ] x\n### Task 2: b\n", {"Task 1: a", "Task 2: b"}},
      {"## API-1: a\n- [ ] x\n## API-2: b\n## FR-1: c\n", {"API-1: a", "API-2: b"}},
      {"## a\nAcceptance criteria:\n- [ ] x\n## b\n### Acceptance Criteria\n- [ ] y\n", {"a", "b"}},
      {"##\u00A0Task\u00A01: a\n", {"Task\u00A01: a"}},
      {"## [ ] a\n## [x] b\n## Notes\n", {"a", "b"}},
      {"## Tasks\n### a\n### b\n## Success criteria\n- [ ] x\n", {"a", "b"}},
      {"# US-7: a\n## Acceptance criteria\n- [ ] x\n", {"US-7: a"}},
      {"# Task 7: Plan\n- [ ] a\n- [ ] b\n", {"a", "b"}},
      {"### US-001: s\nProse.\n## Work\n- [ ] a\n", {"a"}},
      {"- [ ] a\n- [ ] b\n## BUG-1: x\n- [ ] c\n", {"a", "b", "c"}},
      {"- [ ] a\n## Iteration 3 notes\n", {"a"}},
      {"## Phase 1\n- [ ] a\n\nAcceptance criteria:\n- [ ] b\n", {"a", "b"}}};
  for (const auto& [document, titles] : cases) {
    EXPECT_EQ(titles_in(document), titles) << document;
  }
}

TEST(Headings, WaitForOthersByNumber) {
  const Backlog backlog = markdown().list(
      "### Task 001: a\n**Dependencies:** None\n### Task 002: b\n### Task 003: c\n"
      "**Dependencies:** Tasks 1 and 2 (for the schema)\n");
  EXPECT_THAT(backlog.tasks[0].depends_on, IsEmpty());
  EXPECT_THAT(backlog.tasks[2].depends_on, ElementsAre("Task 001", "Task 002"));
}

TEST(Headings, RecordTheirStateInTheFilesWayAndUndoIt) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"### Task 1: a\n### Task 2: b", "### [x] Task 1: a\n### Task 2: b"},
      {"### [ ] Task 1: a\n### [ ] Task 2: b", "### [x] Task 1: a\n### [ ] Task 2: b"},
      {"### Task 1: a\n- [ ] b\n  - [ ] c\n", "### Task 1: a\n- [x] b\n  - [x] c\n"},
      {"### Task 1: a\n**Status:** Pending\n### Task 2: b\nStatus: Completed\n",
       "### Task 1: a\n**Status:** Completed\n### Task 2: b\nStatus: Completed\n"}};
  for (const auto& [before, after] : cases) {
    EXPECT_EQ(markdown().record(before, "Task 1"), after);
    EXPECT_EQ(markdown().record(after, "Task 1", TaskState::open), before);
  }
}

TEST(Headings, KeepWhatStandsBesideTheirStatus) {
  const std::string document = "### Task 1: a\n**Size:** L · **Status:** 📋 Ready (ask for keys) · **Priority:** P1\n";
  const Task task = markdown().list(document).tasks.at(0);
  EXPECT_EQ(std::tuple(task.length, task.priority), std::tuple(4, 1));
  EXPECT_THAT(task.details, AllOf(HasSubstr("ask for keys"), Not(HasSubstr("Ready"))));
  EXPECT_EQ(markdown().record(document, "Task 1"), replaced(document, "📋 Ready", "Done"));
}

TEST(Headings, AreDoneWithABadge) {
  for (const char* document : {"## Task 1: a ✅", "## ✅ Task 1: a", "## Task 1: a (DONE)", "## Task 1: a ✅ Complete"}) {
    EXPECT_EQ(markdown().list(document).tasks.at(0).state, TaskState::done) << document;
    EXPECT_EQ(markdown().record(document, "Task 1", TaskState::open), "## Task 1: a");
  }
  EXPECT_EQ(markdown().list("## ✅ Task 1: a\n- [ ] b\n").tasks.at(0).state, TaskState::open);
}

TEST(Markdown, RefusesAChangeThatWouldAlterTheTitle) {
  EXPECT_THAT(error_of([] { markdown().record("- [ ] ~~~~a~~~~", "a", TaskState::open); }),
              error_at(1, "marks in this title"));
}

TEST(Markdown, SaysWhatIsWrongAndWhere) {
  std::string staircase;
  for (size_t i = 0; i < 120; ++i) {
    staircase += repeated("  ", i) + "- [ ] a\n";
  }
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {"", 0, "no tasks"},
      {"# Plan\n- a\n", 0, "`- [ ] what to do`"},
      {"# Plan\n\n    - [ ] a\n", 3, "inside a code block"},
      {"- [x] a\n```\n- [ ] b\n", 2, "never closed"},
      {"- [x] a\n\n<!-- old\n- [ ] b\n", 3, "never closed"},
      {"- [x] a\n<<<<<<< HEAD\n- [ ] b\n", 2, "merge conflict"},
      {repeated("> ", 200'000) + "- [ ] a", 1, "more than 100 levels"},
      {staircase, 100, "more than 100 levels"}};
  for (const auto& [document, line, words] : cases) {
    EXPECT_THAT(refusal(markdown(), document), error_at(line, words));
  }
}

}  // namespace
}  // namespace ralph::testing
