#include "policies/package_json.hpp"

#include <nlohmann/json.hpp>

namespace ralph {

std::map<std::string, std::string> package_scripts(const std::string& document) {
  std::map<std::string, std::string> scripts;
  const nlohmann::json package = nlohmann::json::parse(document, nullptr, false);
  if (package.contains("scripts") && package["scripts"].is_object()) {
    for (const auto& [name, command] : package["scripts"].items()) {
      scripts[name] = command.is_string() ? command.get<std::string>() : "";
    }
  }
  return scripts;
}

}  // namespace ralph
