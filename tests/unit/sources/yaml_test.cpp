#include "fixtures.hpp"

namespace ralph::testing {
namespace {

TEST(Yaml, ReadsWrappedTitlesAndBlockText) {
  const Backlog backlog = yaml().list(R"(---
tasks:
  - title: Oil the
      hinges  # squeaky
    completed: yes
  - name: 'Door #2'
    depends_on: [Oil the hinges]
    verify: |
      cd doors
      make
    description: |
      - title: not a task
        completed: true
---
)");
  EXPECT_THAT(each(backlog, &Task::title), ElementsAre("Oil the hinges", "Door #2"));
  EXPECT_THAT(each(backlog, &Task::state), ElementsAre(TaskState::done, TaskState::open));
  EXPECT_THAT(each(backlog, &Task::line), ElementsAre(3, 6));
  EXPECT_THAT(backlog.tasks[1].depends_on, ElementsAre("oil-the-hinges"));
  EXPECT_THAT(backlog.tasks[1].verify, ElementsAre("cd doors\nmake"));
  EXPECT_EQ(backlog.tasks[1].details, "- title: not a task\n  completed: true");
}

TEST(Yaml, FollowsAliasesAndMergeKeys) {
  const std::string document =
      "base: &base {model: opus, size: 1, completed: false}\n"
      "tasks:\n- <<: *base\n  id: a\n  size: 3\n";
  const Task task = yaml().list(document).tasks.at(0);
  EXPECT_EQ(task.model, "opus");
  EXPECT_EQ(task.length, 3);
  EXPECT_EQ(yaml().record(document, "a"), document + "  completed: true\n");
}

TEST(YamlRecord, ChangesOrAddsOneValue) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"\xEF\xBB\xBF# é 🎉\r\n- id: a\r\n  completed: No # é", "\xEF\xBB\xBF# é 🎉\r\n- id: a\r\n  completed: Yes # é"},
      {"- id: a\n  status: 'pending'\n", "- id: a\n  status: 'done'\n"},
      {"- id: a\n  completed:\n  size: 1\n", "- id: a\n  completed: true\n  size: 1\n"},
      {"- id: a # note", "- id: a # note\n  completed: true"},
      {"- id: a\r\n  notes: |\r\n    text", "- id: a\r\n  completed: true\r\n  notes: |\r\n    text"},
      {"-   title: >\n      a\n", "-   completed: true\n    title: >\n      a\n"},
      {"- {id: a, size: }\n", "- {id: a, completed: true, size: }\n"},
      {"no: &no false\ntasks:\n- id: a\n  done: *no\n", "no: &no false\ntasks:\n- id: a\n  done: true\n"},
      {"tasks:\n  a:\n    title: b\n", "tasks:\n  a:\n    title: b\n    completed: true\n"}};
  for (const auto& [before, after] : cases) {
    EXPECT_EQ(yaml().record(before, "a"), after);
  }
}

TEST(YamlRecord, RefusesWhereThereIsNoSafePlace) {
  const auto refused = [](std::string_view document) { return error_of([&] { yaml().record(document, "a"); }); };
  EXPECT_THAT(refused("- {id: a, done: &no false}\n- {id: b, done: *no}"), error_at(1, "has an anchor"));
  EXPECT_THAT(refused("base: &base {id: a}\ntasks:\n- *base"), error_at(3, "only an alias"));
  EXPECT_THAT(refused("- ? id\n  : a"), error_at(1, "no safe place"));
  EXPECT_THAT(refused("- id: a\n  completed: [x]"), error_at(2, "must be one word"));
  EXPECT_THAT(refused("[id: a]"), error_at(1, "no safe place"));
}

TEST(Yaml, SaysWhatIsWrongAndWhere) {
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {"# nothing\n", 0, "empty"},
      {"tasks:\n\t- title: a\n", 2, "not tabs"},
      {"tasks:\n- title: a: b\n", 2, "quote any text"},
      {"tasks:\n- title: a\n  title: b\n", 3, "`title` twice"},
      {"tasks:\n- title: *bold\n", 2, "`*bold` has no anchor"},
      {"tasks: &loop\n- *loop\n", 2, "has no anchor"},
      {"tasks:\n- title: {{name}}\n", 2, "used as a key"},
      {"- title: a\n---\n- title: b\n", 3, "second YAML document"},
      {"- title: a\n  notes: \x01\n", 2, "control characters"},
      {repeated("[", 200'000), 1, "more than 100 levels"},
      {"a: &a " + repeated("[", 60) + repeated("]", 60) + "\nb: " + repeated("[", 60) + "*a", 2,
       "more than 100 levels"}};
  for (const auto& [document, line, words] : cases) {
    EXPECT_THAT(refusal(yaml(), document), error_at(line, words));
  }
}

TEST(Yaml, RefusesAnAliasBomb) {
  std::string document = "k0: &k0 [x]\n";
  for (int i = 1; i < 30; ++i) {
    const std::string name = "k" + std::to_string(i);
    document.append(name).append(": &").append(name).append(" [");
    document.append(repeated("*k" + std::to_string(i - 1) + ",", 9)).append("]\n");
  }
  EXPECT_THAT(refusal(yaml(), document), HasSubstr("more than 32 MB"));
}

}  // namespace
}  // namespace ralph::testing
