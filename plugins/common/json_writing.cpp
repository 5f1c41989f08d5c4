#include <nlohmann/json.hpp>

#include "json.hpp"

namespace ralph {

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_object(const JsonMembers& members) {
  std::string text;
  for (const auto& [key, value] : members) {
    text.append(text.empty() ? "" : ",").append(json_string(key)).append(":").append(value);
  }
  return "{" + text + "}";
}

std::optional<std::string> json_merge(std::string_view base, std::string_view patch) {
  const auto parse = [](std::string_view text) {
    return nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false, /*ignore_comments=*/true);
  };
  nlohmann::json merged = parse(base);
  const nlohmann::json changes = parse(patch);
  if (!merged.is_object() || !changes.is_object()) {
    return std::nullopt;
  }
  merged.merge_patch(changes);
  return merged.dump();
}

}  // namespace ralph
