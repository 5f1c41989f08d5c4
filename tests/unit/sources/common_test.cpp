#include "fixtures.hpp"
#include "source_common/ids.hpp"
#include "source_common/label.hpp"
#include "source_common/names.hpp"
#include "source_common/vocabulary.hpp"

namespace ralph::testing {
namespace {

using sources::Field;

Strings ids_for(const Strings& titles) {
  Backlog backlog;
  for (const std::string& title : titles) {
    backlog.tasks.push_back({.title = title});
  }
  sources::assign_ids(backlog.tasks);
  return each(backlog, &Task::id);
}

TEST(Ids, AreSlugsInAnyScript) {
  EXPECT_THAT(ids_for({"Add `login` page!", "Größe ÄNDERN", "添加登录页面", "--help", "हिन्दी पाठ"}),
              ElementsAre("add-login-page", "größe-ändern", "添加登录页面", "help", "हिन्दी-पाठ"));
  EXPECT_THAT(ids_for({"🎉"})[0], StartsWith("task-"));
}

TEST(Ids, NumberRepeatsWithoutTakingAnotherTitlesSlug) {
  EXPECT_THAT(ids_for({"same", "same", "same 2", "Same"}), ElementsAre("same", "same-3", "same-2", "same-4"));
}

TEST(Ids, OfLongTitlesDoNotDependOnTheirNeighbours) {
  const std::string start = "Move the settings of every workspace into the ";
  const Strings ids = ids_for({start + "database", start + "cache"});
  EXPECT_EQ(ids[1], ids_for({start + "cache"})[0]);
  EXPECT_NE(ids[0], ids[1]);
  EXPECT_LE(ids[0].size(), 40U);
}

TEST(Labels, AreFoundOnlyWhereTheyNumberTheTask) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"US-001: Join", "US-001"}, {"**Task 3:** Join", "Task 3"},
      {"T012 [P] Join", "T012"},  {"2.1 Join", "2.1"},
      {"4. Join", "4"},           {"[API-12] Join", "API-12"},
      {"E1-S2: Join", "E1-S2"},   {"Task 4b - Join", "Task 4b"},
      {"UTF-8 file names", ""},   {"S3 uploads", ""},
      {"404 page", ""},           {"2FA: enrol", ""},
      {"Add 3 buttons: a, b", ""}};
  for (const auto& [title, label] : cases) {
    EXPECT_EQ(sources::label_of(title).text, label) << title;
  }
}

TEST(Vocabulary, RanksPriorities) {
  const std::vector<std::pair<std::string, double>> cases{
      {"10", 10}, {"-1", -1}, {"P0-Critical", 0}, {"p2", 2}, {"HIGH", 1}, {"🟡 Medium (soon)", 2}, {"4 - Low", 4}};
  for (const auto& [text, priority] : cases) {
    Task task;
    EXPECT_TRUE(sources::set_field(task, Field::priority, text)) << text;
    EXPECT_EQ(task.priority, priority) << text;
  }
  Task task;
  EXPECT_FALSE(sources::set_field(task, Field::priority, "nan"));
  EXPECT_FALSE(sources::set_field(task, Field::priority, "whenever"));
}

TEST(Vocabulary, MeasuresSizes) {
  const std::vector<std::pair<std::string, double>> cases{{"S", 1},   {"Medium (5 files)", 2}, {"xl", 8},
                                                          {"13", 13}, {"30 min", 0.5},         {"~2 days", 16}};
  for (const auto& [text, size] : cases) {
    Task task;
    sources::set_field(task, Field::size, text);
    EXPECT_DOUBLE_EQ(task.length, size) << text;
  }
}

TEST(Vocabulary, TakesNoDataModelForALanguageModel) {
  Task task;
  EXPECT_FALSE(sources::set_field(task, Field::model, "User"));
  EXPECT_FALSE(sources::set_field(task, Field::engine, "the one we use"));
  EXPECT_TRUE(sources::set_field(task, Field::model, "Qwen/Qwen3-8B"));
}

TEST(Vocabulary, TellsCommandsFromProse) {
  for (const char* command : {"make check", "true", "./run.sh", "test ! -e broken", "CI=1 npm test", "[ -f a ]",
                              "grep -q 'the end is near' a", "mytool --strict", "cat a | grep the", "pytest"}) {
    EXPECT_EQ(sources::as_command(command), command);
  }
  for (const char* prose : {"Open the page", "make sure that it loads", "npm test passes", "looks good", "typecheck",
                            "`ls` shows it", "https://example.com/a", "页面可以打开", "", "input/output look right",
                            "user can visit /login", "price shows $5"}) {
    EXPECT_EQ(sources::as_command(prose), "") << prose;
  }
  EXPECT_EQ(sources::as_command("`mytool`"), "mytool");
  EXPECT_EQ(sources::as_command("mytool check"), "mytool check");
}

TEST(UsualPaths, PutPrdJsonFirstAndGlobsLast) {
  const auto rank_of = [](const Reader& reader, std::string_view pattern) {
    for (const auto& path : std::span(reader.functions().usual_paths, reader.functions().usual_path_count)) {
      if (abi::view(path.pattern) == pattern) {
        return static_cast<int>(path.rank);
      }
    }
    return -1;
  };
  EXPECT_EQ(rank_of(json(), "scripts/ralph/prd.json"), 0);
  EXPECT_EQ(rank_of(markdown(), ".ralph/fix_plan.md"), 1);
  EXPECT_EQ(rank_of(yaml(), "tasks.yaml"), 1);
  EXPECT_EQ(rank_of(markdown(), ".kiro/specs/*/tasks.md"), 2);
}

TEST(Encoding, OtherThanUtf8IsRefusedWithItsLine) {
  for (const auto& load : {markdown, json, yaml}) {
    EXPECT_THAT(refusal(load(), "\n\ncaf\xE9\n"), error_at(3, "not UTF-8"));
    EXPECT_THAT(refusal(load(), std::string_view("-\0 \0", 4)), error_at(1, "not UTF-8"));
  }
}

}  // namespace
}  // namespace ralph::testing
