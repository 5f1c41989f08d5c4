#include "policies/check_detection.hpp"

#include <algorithm>

#include "policies/package_json.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

class Project {
public:
  explicit Project(fs::path folder) : m_folder(std::move(folder)) {}

  bool has(const std::string& pattern) const { return !glob(m_folder, pattern).empty(); }
  std::string text_of(const char* name) const { return read_file(m_folder / name, 1U << 20U).value_or(""); }
  bool mentions(const char* name, std::string_view word) const { return text_of(name).find(word) != std::string::npos; }

  void add(std::string name, std::string command) {
    checks.push_back({std::move(name), std::move(command), Check::Origin::detected});
  }

  bool has_check(std::string_view name) const { return std::ranges::find(checks, name, &Check::name) != checks.end(); }

  std::vector<Check> checks;

private:
  fs::path m_folder;
};

void detect_node(Project& project) {
  std::map<std::string, std::string> scripts = package_scripts(project.text_of("package.json"));
  if (scripts.empty()) {
    return;
  }
  const std::string runner = project.has("pnpm-lock.yaml") ? "pnpm"
                             : project.has("yarn.lock")    ? "yarn"
                             : project.has("bun.lock*")    ? "bun"
                                                           : "npm";
  for (const char* name : {"typecheck", "type-check", "lint"}) {
    if (scripts.contains(name)) {
      project.add(name, fmt::format("{} run {}", runner, name));
    }
  }
  // `npm init` writes a test script that always fails. Without CI, some test runners watch for changes for ever.
  if (scripts.contains("test") && scripts["test"].find("no test specified") == std::string::npos) {
    project.add("test", fmt::format("CI=true {} run test", runner));
  } else if (scripts.contains("build")) {
    project.add("build", runner + " run build");
  }
}

void detect_python(Project& project) {
  const bool uses_pytest = project.has("pytest.ini") || project.has("conftest.py") || project.has("tests/conftest.py")
                           || project.mentions("pyproject.toml", "pytest") || project.mentions("setup.cfg", "pytest")
                           || project.mentions("requirements.txt", "pytest");
  if (!uses_pytest && !project.has("test*/test_*.py") && !project.has("test_*.py")) {
    return;
  }
  const std::string python = project.has("uv.lock")            ? "uv run python"
                             : project.has("poetry.lock")      ? "poetry run python"
                             : project.has(".venv/bin/python") ? ".venv/bin/python"
                                                               : "python3";
  project.add("test", python + " -m pytest -q");
}

void detect_by_manifest(Project& project) {
  static constexpr std::array<std::array<const char*, 3>, 10> k_rules{{{"Cargo.toml", "test", "cargo test"},
                                                                       {"go.mod", "lint", "go vet ./..."},
                                                                       {"go.mod", "test", "go test ./..."},
                                                                       {"pom.xml", "test", "mvn -q test"},
                                                                       {"gradlew", "test", "./gradlew test"},
                                                                       {"mix.exs", "test", "mix test"},
                                                                       {".rspec", "test", "bundle exec rspec"},
                                                                       {"deno.json", "test", "deno test -A"},
                                                                       {"Package.swift", "test", "swift test"},
                                                                       {"*.sln", "test", "dotnet test"}}};
  for (const auto& [manifest, name, command] : k_rules) {
    if (project.has(manifest)) {
      project.add(name, command);
    }
  }
}

void detect_make(Project& project) {
  const std::string makefile =
      project.text_of("GNUmakefile") + project.text_of("Makefile") + project.text_of("makefile");
  for (const auto& [target, name] :
       {std::pair("lint", "lint"), std::pair("test", "test"), std::pair("check", "test")}) {
    if (make_rule(makefile, target) && !project.has_check(name)) {
      project.add(name, fmt::format("make {}", target));
    }
  }
}

// The target that builds the test programs, in a project that leaves them out of `all`. Otherwise empty.
std::string cmake_test_target(const Project& project) {
  const std::string lists = project.text_of("CMakeLists.txt") + project.text_of("tests/CMakeLists.txt")
                            + project.text_of("test/CMakeLists.txt");
  for (const std::string_view line : split(lists, '\n')) {
    constexpr std::string_view k_call = "add_custom_target(";
    if (line.starts_with(k_call)) {  // One that is indented may be under a condition.
      const std::string_view name = line.substr(k_call.size(), line.find_first_of(" )\r") - k_call.size());
      if (contains({"tests", "build_tests", "build-tests", "buildtests"}, name)) {
        return std::string(name);
      }
    }
  }
  return {};
}

void detect_cmake(Project& project) {
  if (!project.has("CMakeLists.txt") || project.has_check("test")) {
    return;
  }
  // The folder ignores itself, so that it stays warm whatever the project's .gitignore says.
  const std::string build =
      "cmake -S . -B build/ralph && echo '*' > build/ralph/.gitignore && cmake --build build/ralph "
      "-j \"$(getconf _NPROCESSORS_ONLN)\"";
  const std::string target = cmake_test_target(project);
  // Two checks, or a test that failed before would excuse code that does not compile. Each may be run by itself.
  project.add(project.has_check("build") ? "cmake" : "build", build);
  project.add("test", fmt::format("{}{} && ctest --test-dir build/ralph --output-on-failure", build,
                                  target.empty() ? "" : " --target all " + target));
}

}  // namespace

bool SkippedChecks::includes(const Check& check) const {
  return (tests && check.name.find("test") != std::string::npos)
         || (lint && check.name.find("lint") != std::string::npos);
}

std::vector<Check> CheckDetection::detect_checks(const fs::path& folder) const {
  Project project(folder);
  for (const auto detect : {detect_node, detect_python, detect_by_manifest, detect_make, detect_cmake}) {
    detect(project);
  }
  std::erase_if(project.checks, [&](const Check& check) { return m_skipped.includes(check); });
  return project.checks;
}

std::optional<std::string> make_rule(std::string_view makefile, std::string_view target) {
  std::optional<std::string> rule;
  bool in_rule = false;
  for (const std::string_view line : split(makefile, '\n')) {
    if (!line.starts_with('\t') && !line.starts_with('#') && !trim(line).empty()) {
      const size_t colon = line.find_first_of(":=");
      const std::vector<std::string_view> targets = split(line.substr(0, colon), ' ');
      in_rule = colon != std::string_view::npos && line[colon] == ':' && line.substr(colon, 2) != ":="
                && std::ranges::count(targets, target) > 0;
    }
    if (in_rule && !trim(line).empty() && !line.starts_with('#')) {
      rule = rule.value_or("").append(line).append("\n");
    }
  }
  return rule;
}

}  // namespace ralph
