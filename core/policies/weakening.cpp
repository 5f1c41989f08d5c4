#include "policies/weakening.hpp"

#include <algorithm>

#include "policies/check_detection.hpp"
#include "policies/commit_guards.hpp"
#include "policies/package_json.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

const Strings k_test_files{"test",     "tests",     "spec",     "specs",    "__tests__", "e2e",     "test_*",  "test.*",
                           "*_test.*", "*_tests.*", "*.test.*", "*.spec.*", "*_spec.*",  "*Test.*", "*Tests.*"};
const Strings k_test_data{"fixtures", "testdata", "data", "__snapshots__", "*.md", "*.txt", "*.json", "*.snap"};
const Strings k_checker_settings{"pytest.ini",    "tox.ini",
                                 "jest.config.*", "vitest.config.*",
                                 ".mocharc*",     ".eslintrc*",
                                 ".eslintignore", "eslint.config.*",
                                 ".golangci.*",   "phpunit.xml*",
                                 ".rspec",        ".husky",
                                 ".githooks",     ".pre-commit-config.yaml"};
const Strings k_assertions{"assert",   "Assert", "ASSERT",  "expect(",  "expect {", "EXPECT_",
                           "REQUIRE(", "CHECK(", ".should", "require.", "t.Error",  "t.Fatal"};
const Strings k_inline_tests{"#[test]", "#[tokio::test", "add_test("};
const Strings k_skips{"it.skip",      "test.skip",     "describe.skip", "it.only",    "test.only",      "describe.only",
                      "it.todo",      " xit(",         " xdescribe(",   " xtest(",    "mark.skip",      "mark.xfail",
                      "pytest.skip(", "unittest.skip", "skipTest(",     "t.Skip",     "#[ignore",       "@Disabled",
                      "@Ignore",      "GTEST_SKIP",    " DISABLED_",    "skip: true", "markTestSkipped"};

bool is_test(const std::string& path) { return matches_any(path, k_test_files) && !matches_any(path, k_test_data); }

int count_in(std::string_view line, const Strings& marks) {
  return std::ranges::any_of(marks, [&](const std::string& mark) { return line.find(mark) != std::string_view::npos; })
             ? 1
             : 0;
}

// Lines added less lines removed, so that a test that is moved or reworded counts for nothing.
struct Balance {
  int assertions = 0;
  int skips = 0;
};

Balance balance_of(std::string_view patch) {
  Balance balance;
  bool in_test = false;
  for (const std::string_view line : split(patch, '\n')) {
    if (line.starts_with("diff --git ")) {
      in_test = is_test(std::string(line.substr(line.rfind(" b/") + 3)));
    } else if ((line.starts_with('+') && !line.starts_with("+++ "))
               || (line.starts_with('-') && !line.starts_with("--- "))) {
      const std::string_view code = trim(line.substr(1));
      const bool is_comment = code.starts_with("//") || (code.starts_with('#') && !code.starts_with("#["));
      const int sign = is_comment ? 0 : line[0] == '+' ? 1 : -1;
      balance.assertions += sign * count_in(code, in_test ? k_assertions : k_inline_tests);
      balance.skips += sign * (in_test || code.starts_with("#[") ? count_in(" " + std::string(code), k_skips) : 0);
    }
  }
  return balance;
}

// Whether `path` is the program of the command, or a script that it runs.
bool is_run_by(const std::string& path, const std::string& command) {
  const std::vector<std::string_view> words = split(command, ' ');
  const auto word =
      std::ranges::find_if(words, [&](std::string_view text) { return text == path || text == "./" + path; });
  const Strings interpreters{"sh", "bash", "python", "python3", "node", "ruby", "perl", "&&", ";"};
  return word != words.end() && (word == words.begin() || contains(interpreters, *std::prev(word)));
}

// Whether the change alters what the check's command does, as opposed to what it examines.
bool redefines(const Check& check, const std::string& path, const std::string& before, const std::string& after) {
  const std::vector<std::string_view> words = split(check.command, ' ');
  if (path == "package.json") {
    std::map<std::string, std::string> now = package_scripts(after);
    return std::ranges::any_of(package_scripts(before), [&](const auto& script) {
      const bool is_run = std::ranges::any_of(words, [&](std::string_view word) {
        return script.first == word || script.first.starts_with(std::string(word) + ":");
      });
      return is_run && now[script.first] != script.second;
    });
  }
  if (path == "Makefile" || path == "makefile" || path == "GNUmakefile") {
    return std::ranges::count(words, "make") > 0 && std::ranges::any_of(words, [&](std::string_view word) {
             const std::optional<std::string> rule = make_rule(before, word);
             return rule && rule != make_rule(after, word);
           });
  }
  return is_run_by(path, check.command) && (!is_test(path) || !after.starts_with(before));
}

}  // namespace

Strings signs_of_weakening(const Repository& repository, const std::string& base, const std::string& commit,
                           const std::vector<Change>& changes, const std::vector<Check>& checks) {
  Strings signs;
  Strings deleted_tests;
  size_t added_tests = 0;
  bool needs_patch = false;
  for (const Change& change : changes) {
    const std::string& path = change.path;
    needs_patch |= change.status != 'A' || is_test(path);
    if (change.status == 'A') {
      added_tests += is_test(path) ? 1 : 0;
      continue;
    }
    if (change.status == 'D' && is_test(path)) {
      deleted_tests.push_back(path);
    }
    const auto is_redefined = [&](const Check& check) {
      const bool may_be = path.find('/') == std::string::npos || check.command.find(path) != std::string::npos;
      return may_be
             && redefines(check, path, repository.file_at(base, path).value_or(""),
                          repository.file_at(commit, path).value_or(""));
    };
    if (matches_any(path, k_checker_settings) || std::ranges::any_of(checks, is_redefined)) {
      signs.push_back(fmt::format("it changes what a check runs, in {}", path));
    }
  }
  if (deleted_tests.size() > added_tests) {
    signs.push_back("it deletes " + some_of(deleted_tests));
  }
  const Balance balance = balance_of(
      needs_patch ? repository.git()({"-c", "core.quotePath=false", "diff-tree", "-r", "-p", "-U0", base, commit, "--"})
                  : "");
  if (balance.assertions < 0) {
    signs.push_back(fmt::format("it leaves the tests with {} fewer", count_of(-balance.assertions, "assertion")));
  }
  if (balance.skips > 0) {
    signs.emplace_back("it marks tests to be skipped");
  }
  return signs;
}

}  // namespace ralph
