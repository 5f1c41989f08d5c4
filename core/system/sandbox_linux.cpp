#include <algorithm>

#include "system/environment.hpp"
#include "system/sandbox.hpp"
#include "system/text.hpp"

namespace ralph {

std::optional<std::string> Sandbox::obstacle() {
  if (!find_program("bwrap")) {
    return "bubblewrap is not installed (on Debian and Ubuntu: sudo apt install bubblewrap)";
  }
  const Completed trial = run_to_end(Sandbox().confine({{library_folder() / "ralph-keeper", "exit"}}), Seconds(10));
  if (trial.ok()) {
    return std::nullopt;
  }
  return fmt::format("bubblewrap does not work here ({}); it needs permission to create user namespaces",
                     one_line(trial.errors));
}

void Sandbox::add(const fs::path& path, std::string_view option) {
  std::error_code missing;
  const fs::path real = fs::canonical(path, missing);
  if (!missing && real != "/") {
    // A path sorts before those below it, and so is mounted before them.
    m_rules.insert(std::ranges::upper_bound(m_rules, real, {}, &Rule::path), {real, option});
  }
}

Program Sandbox::confine(Program program) const {
  if (program.argv.empty() || !find_program(program.argv[0], program.folder)) {
    throw ProgramNotFound(program.argv.empty() ? "" : program.argv[0]);
  }
  Strings argv{"bwrap", "--ro-bind", "/", "/", "--dev-bind", "/dev", "/dev", "--bind", "/proc", "/proc"};
  // Each mount takes time, so those that change nothing are left out.
  std::vector<Rule> around{{"/", k_read_only}};
  for (auto rule = m_rules.begin(); rule != m_rules.end(); ++rule) {
    while (!is_within(rule->path, around.back().path)) {
      around.pop_back();
    }
    const bool is_overruled = rule + 1 != m_rules.end() && rule[1].path == rule->path;
    if (!is_overruled && rule->option != around.back().option) {
      argv.insert(argv.end(), {std::string(rule->option), rule->path, rule->path});
      around.push_back(*rule);
    }
  }
  argv.emplace_back("--");
  program.argv.insert(program.argv.begin(), argv.begin(), argv.end());
  return program;
}

}  // namespace ralph
