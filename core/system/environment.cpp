#include "system/environment.hpp"

#include <unistd.h>

#include <map>

#include "system/platform.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

bool is_executable(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable) && access(path.c_str(), X_OK) == 0;
}

}  // namespace

std::string environment_value(const std::string& name) {
  static const std::map<std::string_view, std::string_view> k_under_home{{"XDG_CACHE_HOME", "/.cache"},
                                                                         {"XDG_CONFIG_HOME", "/.config"},
                                                                         {"XDG_DATA_HOME", "/.local/share"},
                                                                         {"XDG_STATE_HOME", "/.local/state"}};
  const char* value = std::getenv(name.c_str());
  if (value != nullptr && *value != '\0') {
    return value;
  }
  const auto standard = k_under_home.find(name);
  const std::string home = standard == k_under_home.end() ? "" : environment_value("HOME");
  return home.empty() ? "" : home + std::string(standard->second);
}

Strings environment_with(const Strings& changes) {
  std::map<std::string_view, std::string_view> entries;
  const auto apply = [&](std::string_view entry) {
    const std::string_view name = entry.substr(0, entry.find('='));
    if (name.size() == entry.size()) {
      entries.erase(name);
    } else {
      entries[name] = entry;
    }
  };
  for (char** entry = environ; *entry != nullptr; ++entry) {
    apply(*entry);
  }
  for (const std::string& change : changes) {
    apply(change);
  }
  Strings environment;
  for (const auto& [name, entry] : entries) {
    environment.emplace_back(entry);
  }
  return environment;
}

std::optional<fs::path> expand_path(std::string_view path) {
  const std::string_view first = path.substr(0, path.find('/'));
  if (first != "~" && !first.starts_with('$')) {
    return path;
  }
  const std::string value = environment_value(first == "~" ? "HOME" : std::string(first.substr(1)));
  return value.empty() ? std::nullopt : std::optional<fs::path>(value + std::string(path.substr(first.size())));
}

std::optional<fs::path> find_program(const std::string& name, const fs::path& folder) {
  const std::string search_path = name.find('/') == std::string::npos ? environment_value("PATH") : ".";
  for (const std::string_view entry : split(search_path, ':')) {
    if (const fs::path candidate = folder / entry / name; !name.empty() && is_executable(candidate)) {
      return fs::absolute(candidate).lexically_normal();
    }
  }
  return std::nullopt;
}

fs::path library_folder() {
  static const fs::path folder = own_executable().parent_path().parent_path() / RALPH_LIBRARY_DIR;
  return folder;
}

}  // namespace ralph
