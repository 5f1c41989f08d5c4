// The JSON syntax, and the reading that JSON and YAML share.
#include "fixtures.hpp"

namespace ralph::testing {
namespace {

Task only_json_task(const std::string& members) { return json().list("[{" + members + "}]").tasks.at(0); }

TEST(Json, ReadsEveryFieldOfAStory) {
  const Backlog backlog = json().list(R"({
    "description": "A tide clock", "branchName": "ralph/tides", "qualityGates": ["make lint", "Code is tidy"],
    "userStories": [
      {"id": 1.10, "title": "Draw the dial", "description": "Round.", "acceptanceCriteria": ["Has hands"],
       "priority": 2, "parallel_group": 3, "size": "L", "engine": "codex", "model": "o3", "files": ["dial.c"],
       "testCommands": ["make dial"], "notes": "", "owner": {"team": "clocks"}, "passes": false}]})");
  EXPECT_EQ(backlog.tasks.at(0), (Task{.id = "1.10",
                                       .title = "Draw the dial",
                                       .details = "Round.\n\nfiles:\n  - dial.c\nowner:\n  team: clocks",
                                       .criteria = {"Has hands"},
                                       .verify = {"make dial"},
                                       .files = {"dial.c"},
                                       .engine = "codex",
                                       .model = "o3",
                                       .priority = 2,
                                       .group = 3,
                                       .length = 4,
                                       .line = 4}));
  EXPECT_EQ(backlog.branch, "ralph/tides");
  EXPECT_THAT(backlog.checks, ElementsAre("make lint"));
  EXPECT_THAT(backlog.context, AllOf(HasSubstr("A tide clock"), HasSubstr("Code is tidy")));
}

TEST(Json, FindsTheListWhereverItIs) {
  for (const char* document : {R"([{"title": "a"}])", R"({"USER_STORIES": [{"Name": "a"}]})",
                               R"({"risks": [{"title": "r", "status": "open"}], "features": [{"description": "a"}]})",
                               R"({"requirements": [{"title": "r"}], "tasks": [{"title": "a"}]})",
                               R"({"master": {"tasks": [{"title": "a"}]}})", R"({"tasks": {"k": {"title": "a"}}})",
                               R"({"chores": [{"title": "a", "done": false}]})",
                               R"({"epics": [{"title": "e", "stories": [{"title": "a"}]}, {"stories": []}]})"}) {
    EXPECT_THAT(each(json().list(document), &Task::title), ElementsAre("a")) << document;
  }
}

TEST(Json, TakesAStoryWithAStateForTheTask) {
  const Backlog backlog = json().list(R"({"stories": [{"title": "s", "passes": false, "tasks": [{"title": "t"}]}]})");
  EXPECT_THAT(each(backlog, &Task::title), ElementsAre("s"));
  EXPECT_THAT(backlog.tasks[0].details, HasSubstr("title: t"));
}

TEST(Json, HandsDownWhatAGroupSays) {
  const Backlog backlog = json().list(R"({"phases": [
    {"id": "P1", "status": "done", "tasks": [{"id": "a"}, {"id": "b", "status": "todo"}]},
    {"id": "P2", "goal": "Ship", "dependsOn": ["P1"], "priority": 5, "tasks": [{"id": "c"}]},
    {"id": "P3", "status": "cancelled", "tasks": [{"id": "d", "status": "todo"}]}]})");
  EXPECT_THAT(each(backlog, &Task::state),
              ElementsAre(TaskState::done, TaskState::open, TaskState::open, TaskState::cancelled));
  EXPECT_THAT(each(backlog, &Task::phase), ElementsAre(1, 1, 2, 3));
  EXPECT_THAT(backlog.tasks[2].depends_on, ElementsAre("a", "b"));
  EXPECT_EQ(backlog.tasks[2].priority, 5);
  EXPECT_THAT(backlog.context, HasSubstr("goal: Ship"));
}

TEST(Json, OrdersThePhasesThatTasksName) {
  EXPECT_THAT(
      each(json().list(R"([{"id": "a", "phase": "Phase 10"}, {"id": "b", "phase": 2}, {"id": "c"}])"), &Task::phase),
      ElementsAre(2, 1, 0));
}

TEST(Json, ReadsStatesInAnyWords) {
  const std::vector<std::pair<std::string, TaskState>> cases{
      {R"("passes": "true")", TaskState::done},
      {R"("Done": 1)", TaskState::done},
      {R"("completed": "2026-01-02")", TaskState::done},
      {R"-("status": "Complete (Monday)")-", TaskState::done},
      {R"("status": "done", "passes": false)", TaskState::done},
      {R"("passes": null)", TaskState::open},
      {R"("status": "blocked")", TaskState::open},
      {R"("status": "not done")", TaskState::open},
      {R"("status": "in-progress", "passes": false)", TaskState::started},
      {R"("passes": "cancelled")", TaskState::cancelled},
      {R"("passes": false, "skipped": true)", TaskState::cancelled},
      {R"("optional": true)", TaskState::optional}};
  for (const auto& [members, state] : cases) {
    EXPECT_EQ(only_json_task(R"("id": "a", )" + members).state, state) << members;
  }
}

TEST(Json, TrustsTheKeyThatMostTasksCarry) {
  EXPECT_EQ(
      json().list(R"([{"id": "a", "completed": true, "passes": false}, {"id": "b", "passes": false}])").tasks[0].state,
      TaskState::open);
}

TEST(Json, ResolvesLooselySpelledDependencies) {
  const Backlog backlog = json().list(R"([{"id": "US-001", "title": "Salt, pepper and oil"}, {"id": "US-002"},
    {"id": "US-003"}, {"id": "z", "dependsOn": ["salt, pepper and oil", "us 2", 3, "US-001", "US-404", "none"]},
    {"id": "y", "blocked_by": "US-001, US-003"}, {"id": "x", "dependencies": [{"id": "y"}]}])");
  EXPECT_THAT(backlog.tasks[3].depends_on, ElementsAre("US-001", "US-002", "US-003", "US-404"));
  EXPECT_THAT(backlog.tasks[4].depends_on, ElementsAre("US-001", "US-003"));
  EXPECT_THAT(backlog.tasks[5].depends_on, ElementsAre("y"));
}

TEST(Json, NeverRunsProse) {
  const Task task =
      only_json_task(R"("id": "a", "verify": ["Click the button", {"command": "probe", "expect": "200"}])");
  EXPECT_THAT(task.verify, ElementsAre("probe"));
  EXPECT_THAT(task.criteria, ElementsAre("Click the button", HasSubstr("expect: 200")));
}

TEST(Json, KeepsAllOfADescriptionThatServesAsTheTitle) {
  const Task task = only_json_task(R"("description": "First\nSecond")");
  EXPECT_EQ(task.title, "First");
  EXPECT_EQ(task.details, "First\nSecond");
}

TEST(Json, AcceptsCommentsAndTrailingCommas) {
  const std::string document =
      "\xEF\xBB\xBF// \"plan\r\n[{\"title\": \"a // b,]\\\"\", /* , */ \"passes\": false, },\r\n]";
  EXPECT_EQ(json().list(document).tasks.at(0).title, "a // b,]\"");
  EXPECT_EQ(json().record(document, "a-b"), replaced(document, "false", "true"));
}

TEST(Json, SaysWhatIsWrongAndWhere) {
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {" ", 0, "empty"},
      {"```json\n[]\n```", 1, "Markdown fence"},
      {R"({"vision": {"goals": ["a"]}})", 0, "no list of tasks"},
      {"[\n{\"title\": \"a\nb\"}]", 2, "control character"},
      {"[\n{\"title\": \"a\"}\n{\"title\": \"b\"}]", 3, "not valid on line 3"},
      {"[{\"title\": \"a\"}] /* open", 1, "never closed"},
      {"{\"tasks\": [\n\"a\"]}", 2, "no place for its state"},
      {"[\n{\"passes\": false}]", 2, "no title"},
      {"[{\"title\": \"a\",\n\"title\": \"b\"}]", 2, "`title` twice"},
      {"[{\"title\": \"a\",\n\"status\": \"purple\"}]", 2, "`status` is `purple`"},
      {"[{\"title\": \"a\",\n\"parallel_group\": \"early\"}]", 2, "must be a number"},
      {"{\"tasks\": [{\"id\": 1}],\n\"stories\": [{\"id\": 2}]}", 2, "both `stories` here and `tasks` on line 1"},
      {R"([{"id": 1, "title": "a"}, {"id": 2, "title": "a"}, {"id": 3, "dependsOn": "a"}])", 1, "more than one task"},
      {repeated("[", 200'000), 1, "more than 100 levels"}};
  for (const auto& [document, line, words] : cases) {
    EXPECT_THAT(refusal(json(), document), error_at(line, words));
  }
  EXPECT_THAT(error_of([] { json().record(R"([{"id": "a"}])", "b"); }), HasSubstr("no task `b`"));
}

TEST(JsonRecord, UsesTheFilesOwnKeysAndWords) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"([{"id": "a", "passes": "False"}])", R"([{"id": "a", "passes": "True"}])"},
      {R"([{"id": "a", "done": 0}])", R"([{"id": "a", "done": 1}])"},
      {R"([{"id": "a", "status": "todo", "passes": false}])", R"([{"id": "a", "status": "done", "passes": true}])"},
      {R"([{"id": "a"}, {"id": "b", "State": "Closed"}])",
       R"([{"id": "a", "State": "Closed"}, {"id": "b", "State": "Closed"}])"},
      {R"([{"id":"a"}])", R"([{"id":"a","passes":true}])"},
      {"[{\r\n\t\"id\": \"a\",\r\n}]", "[{\r\n\t\"id\": \"a\",\r\n\t\"passes\": true,\r\n}]"},
      {R"([{"id": "a", "passes": false, "completedAt": null}])",
       R"([{"id": "a", "passes": true, "completedAt": null}])"}};
  for (const auto& [before, after] : cases) {
    EXPECT_EQ(json().record(before, "a"), after);
  }
}

TEST(JsonRecord, WritesTimesInTheFilesForm) {
  EXPECT_EQ(json().record(R"([{"id": "a", "status": "open", "startedAt": null, "completedAt": null}])", "a"),
            R"([{"id": "a", "status": "done", "startedAt": 1767225600, "completedAt": 1767225690}])");
  const std::vector<std::pair<std::string, std::string>> forms{
      {R"("2025-05-05T10:00:00Z")", R"("2026-01-01T00:01:30Z")"},
      {R"("2025-05-05")", R"("2026-01-01")"},
      {"1700000000000", "1767225690000"}};
  for (const auto& [sample, written] : forms) {
    const std::string other = R"([{"id": "b", "status": "done", "completedAt": )" + sample + "}, ";
    EXPECT_EQ(json().record(other + R"({"id": "a", "status": "open"}])", "a"),
              (other + R"({"id": "a", "status": "done", "completedAt": )").append(written).append("}]"));
  }
}

TEST(JsonRecord, ResetsAStaleStoryOnce) {
  const std::string reset = R"([{"id": "a", "status": "open", "startedAt": null, "staleCount": 2}])";
  EXPECT_EQ(
      json().record(R"([{"id": "a", "status": "in_progress", "startedAt": 5, "staleCount": 1}])", "a", TaskState::open),
      reset);
  EXPECT_EQ(json().record(reset, "a", TaskState::open), reset);
}

TEST(JsonRecord, PutsBackACancellation) {
  for (const char* before :
       {R"([{"id": "a", "passes": "cancelled"}])", R"([{"id": "a", "passes": false, "skipped": true}])"}) {
    EXPECT_EQ(json().record(json().record(before, "a"), "a", TaskState::cancelled), before);
  }
}

}  // namespace
}  // namespace ralph::testing
