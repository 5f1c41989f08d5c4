#include "cli/slash_commands.hpp"

#include "cli/built_in_files.hpp"
#include "cli/planning/briefs.hpp"
#include "run/template.hpp"

namespace ralph {

Strings install_slash_commands(const fs::path& project) {
  const Strings names{"questions", "prd", "stories", "backlog"};
  Variables rules;
  for (const std::string& name : names) {
    rules[name] = planning_rules(name);
  }
  Strings written;
  for (const auto& [name, text] : built_in_files()) {
    const fs::path file = fs::path(".claude") / name;
    if (is_within(name, "commands") && !fs::exists(fs::symlink_status(project / file))) {
      replace_file(project / file, Template(text, names, file).render(rules));
      written.push_back(file);
    }
  }
  return written;
}

}  // namespace ralph
