#include "cli/app.hpp"

#include <algorithm>

#include "cli/views/terminal.hpp"
#include "system/environment.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

std::vector<const Descriptor*> plugins_named(const Catalog& catalog, const std::string& name,
                                             const std::string& origin) {
  std::vector<const Descriptor*> found;
  Strings all_names;
  for (const PluginKind kind : k_plugin_kinds) {
    std::ranges::copy(catalog.names(kind), std::back_inserter(all_names));
    if (contains(catalog.names(kind), name)) {
      found.push_back(&catalog.describe(kind, name));
    }
  }
  if (found.empty()) {
    fail("{}: there is no plugin `{}`.{} `ralph plugins` lists them.", origin, name, suggestion(name, all_names));
  }
  return found;
}

void check_plugin_setting(const Catalog& catalog, const std::string& plugin, const std::string& key,
                          const Config::Entry& entry) {
  const std::string top = key.substr(0, key.find('.'));
  Strings known;
  for (const Descriptor* descriptor : plugins_named(catalog, plugin, entry.origin)) {
    if (!descriptor->problem.empty()) {  // It harms no run that does not use it.
      return;
    }
    for (const SettingInfo& setting : descriptor->info.settings) {
      known.push_back(setting.key);
      if (setting.key == top && setting.personal && entry.layer == Config::Layer::project_file) {
        fail("{}: a repository may not set `plugins.{}.{}`. Move it to ~/.config/ralph/config.yaml.", entry.origin,
             plugin, top);
      }
    }
  }
  if (!contains(known, top)) {
    fail("{}: the plugin `{}` has no setting `{}`.{} {}", entry.origin, plugin, top, suggestion(top, known),
         known.empty() ? "It has none." : "It has: " + join(known, ", ") + ".");
  }
}

}  // namespace

fs::path user_settings_file() { return expand_path("$XDG_CONFIG_HOME/ralph/config.yaml").value_or(fs::path()); }

App::App(CommandLine line) : m_line(std::move(line)) {
  read_settings_file(user_settings_file(), user_settings_file(), Config::Layer::user_file, config());
}

void App::read_project_settings() {
  if (std::exchange(m_has_project_settings, true)) {
    return;
  }
  read_settings_file(repository().root() / k_project_settings_file, std::string(k_project_settings_file),
                     Config::Layer::project_file, config());
  for (const Config::Entry& entry : config().merged_entries("plugins")) {
    const size_t dot = entry.key.find('.');
    const std::string plugin = entry.key.substr(0, dot);
    const std::string key = dot == std::string::npos ? "" : entry.key.substr(dot + 1);
    check_plugin_setting(plugins().catalog(), plugin, key, entry);
    plugins().add_setting(plugin, {key, entry.value});
  }
}

Plugins& App::plugins() {
  if (!m_plugins) {
    std::vector<fs::path> folders;
    for (const Config::Entry& entry : config().entries("plugin_dir")) {
      const fs::path folder = expand_path(entry.value).value_or(entry.value);
      if (!fs::is_directory(folder) || (folder.is_relative() && entry.layer != Config::Layer::command_line)) {
        fail("{}: `{}` is not {}", entry.origin, entry.value,
             folder.is_relative() && fs::is_directory(folder) ? "an absolute path" : "a folder");
      }
      folders.push_back(fs::absolute(folder));
    }
    m_plugins.emplace(Catalog::search_path(folders), print_warning);
  }
  return *m_plugins;
}

const Repository& App::repository() { return m_repository ? *m_repository : m_repository.emplace(fs::current_path()); }

const Store& App::store() { return m_store ? *m_store : m_store.emplace(repository()); }

void App::move_to(const fs::path& folder) {
  if (!fs::is_directory(folder)) {
    fail("there is no folder {}", folder.string());
  }
  plugins();  // Their folders may be relative.
  fs::current_path(folder);
  m_store.reset();
  m_repository.reset();
}

}  // namespace ralph
