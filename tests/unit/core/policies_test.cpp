#include <gmock/gmock.h>

#include "policies/check_detection.hpp"
#include "policies/commit_guards.hpp"
#include "policies/worktree_setup.hpp"
#include "scratch_folder.hpp"

namespace ralph {
namespace {

using Files = std::map<std::string, std::string>;

Strings detected_in(const Files& files, SkippedChecks skipped = {}) {
  const ScratchFolder project;
  for (const auto& [name, text] : files) {
    replace_file(project.path / name, text);
  }
  Strings commands;
  for (const Check& check : CheckDetection(skipped).detect_checks(project.path)) {
    commands.push_back(check.command);
  }
  return commands;
}

TEST(CheckDetection, UsesTheProjectsPackageManager) {
  const Files project{{"package.json", R"({"scripts": {"test": "t", "lint": "l", "typecheck": "c", "dev": "d"}})"},
                      {"pnpm-lock.yaml", ""}};
  EXPECT_EQ(detected_in(project), (Strings{"pnpm run typecheck", "pnpm run lint", "CI=true pnpm run test"}));
  EXPECT_EQ(detected_in(project, {true, true}), Strings{"pnpm run typecheck"});
}

TEST(CheckDetection, FindsNothingInPlaceholdersOrBrokenFiles) {
  EXPECT_EQ(detected_in({{"package.json", R"({"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}})"}}),
            Strings());
  EXPECT_EQ(detected_in({{"package.json", "[{"}, {"Makefile", "test := 1\nlatest:\n\techo test:\n.PHONY: test\n"}}),
            Strings());
}

TEST(CheckDetection, BuildsACMakeProjectApartFromItsTests) {
  using testing::ElementsAre;
  using testing::HasSubstr;
  using testing::Not;
  const Files plain{{"CMakeLists.txt", "add_custom_target(tests_data)\nif(X)\n  add_custom_target(tests)\nendif()\n"}};
  EXPECT_THAT(detected_in(plain), ElementsAre(Not(HasSubstr("ctest")), HasSubstr(")\" && ctest")));
  EXPECT_THAT(detected_in(plain, {.tests = true}), ElementsAre(Not(HasSubstr("ctest"))));
  EXPECT_THAT(detected_in({{"CMakeLists.txt", ""}, {"tests/CMakeLists.txt", "add_custom_target(tests)\n"}}),
              ElementsAre(Not(HasSubstr("--target")), HasSubstr("--target all tests && ctest")));
}

TEST(CheckDetection, KnowsOtherLanguagesAndRunsTestsOnce) {
  EXPECT_EQ(detected_in({{"Cargo.toml", ""}, {"Makefile", "test:\n\tcargo test\n"}}), Strings{"cargo test"});
  EXPECT_EQ(detected_in({{"go.mod", ""}}), (Strings{"go vet ./...", "go test ./..."}));
  EXPECT_EQ(detected_in({{"tests/test_a.py", ""}, {"uv.lock", ""}}), Strings{"uv run python -m pytest -q"});
  EXPECT_EQ(detected_in({{"Makefile", "all check: build\n"}}), Strings{"make check"});
}

TEST(WorktreeSetup, InstallsOnceForEachLanguage) {
  const ScratchFolder project;
  for (const char* name : {"yarn.lock", "package-lock.json", "uv.lock", "Cargo.lock"}) {
    replace_file(project.path / name, "");
  }
  EXPECT_EQ(detect_setup(project.path), "yarn install --frozen-lockfile && uv sync --frozen");
}

TEST(Globs, MatchAsInGitignore) {
  const std::vector<std::tuple<std::string, std::string, bool>> cases{
      {"a/b/x.lock", "*.lock", true},    {"db/m/1.sql", "db/", true},     {"x/db/1.sql", "db", true},
      {"x/db/1.sql", "/db", false},      {"db2/1.sql", "db", false},      {"src/a/b.c", "src/*.c", false},
      {"src/a/b.c", "src/**/*.c", true}, {"src/b.c", "src/**/*.c", true}, {"x/src/b.c", "**/src/*.c", true},
      {"docs/a/b", "docs/**", true}};
  for (const auto& [path, pattern, matches] : cases) {
    EXPECT_EQ(matches_glob(path, pattern), matches) << path << " " << pattern;
  }
}

}  // namespace
}  // namespace ralph
