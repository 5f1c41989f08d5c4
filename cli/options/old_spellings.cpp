#include "cli/options/old_spellings.hpp"

#include <filesystem>
#include <map>

namespace ralph {

std::optional<std::string> equivalent_of(std::string_view typed) {
  static const std::map<std::string_view, std::string_view> k_equivalents{
      {"overview", "`ralph status` gives the overview, and `ralph status --save` writes it to a file."},
      {"prd", "`ralph plan \"IDEA\"` writes a PRD and its backlog."},
      {"prd-to-json", "`ralph plan FILE.md` turns a PRD into a backlog."},
      {"--reset", "To start a feature afresh, give it another name; `ralph undo TASK` reopens one task."}};
  const auto found = k_equivalents.find(typed.substr(typed.starts_with('/') ? 1 : 0));
  return found == k_equivalents.end() ? std::nullopt : std::optional(" " + std::string(found->second));
}

std::vector<std::string> arguments_of(std::span<char* const> argv) {
  static const std::map<std::string, std::string> k_scripts{
      {"overview", "status"}, {"ralph-monitor", "monitor"}, {"ralphing_z_ai", "--zclaude"}};
  std::vector<std::string> arguments(argv.begin() + 1, argv.end());
  if (const auto script = k_scripts.find(std::filesystem::path(argv[0]).stem()); script != k_scripts.end()) {
    arguments.insert(arguments.begin(), script->second);
  }
  return arguments;
}

}  // namespace ralph
