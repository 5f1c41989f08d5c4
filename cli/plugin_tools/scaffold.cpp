#include "cli/plugin_tools/scaffold.hpp"

#include "system/environment.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr std::string_view k_template_name = "my_plugin";
constexpr size_t k_longest_plugin_name = 64;

std::string with_plugin_name(std::string text, const std::string& name) {
  for (size_t at = 0; (at = text.find(k_template_name, at)) != std::string::npos; at += name.size()) {
    text.replace(at, k_template_name.size(), name);
  }
  return text;
}

}  // namespace

bool is_plugin_name(std::string_view name) {
  return !name.empty() && name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string_view::npos;
}

Strings write_plugin_project(PluginKind kind, const std::string& name, const fs::path& folder) {
  if (!is_plugin_name(name) || name.size() > k_longest_plugin_name) {
    fail("`{}` cannot be a plugin's name. Use up to {} of a-z, 0-9, `_` and `-`.", one_line(name, 80),
         k_longest_plugin_name);
  }
  const fs::path source = library_folder() / "templates" / name_of(kind);
  const std::vector<fs::path> files = glob(source, "*");
  if (files.empty()) {
    fail("the SDK's template is not in {}. Install ralph again.", source.string());
  }
  if (fs::exists(fs::symlink_status(folder))) {
    fail("{} is already there, and was left alone. Move it, or choose another name.", folder.string());
  }
  Strings names;
  for (const fs::path& file : files) {
    replace_file(folder / names.emplace_back(file.filename()), with_plugin_name(read_file(file).value_or(""), name));
  }
  return names;
}

}  // namespace ralph
