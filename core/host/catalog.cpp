#include "host/catalog.hpp"

#include <algorithm>
#include <map>

#include "system/environment.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

std::pair<bool, uint32_t> order_of_preference(const Descriptor* plugin) {
  return {plugin->info.rank == 0, plugin->info.rank};
}

}  // namespace

Catalog::Catalog(std::vector<fs::path> folders) : m_folders(std::move(folders)) {
  for (const fs::path& folder : m_folders) {
    for (const fs::path& file : glob(folder, "ralph-*.so")) {
      if (std::optional<Descriptor> plugin = plugin_file(file);
          plugin && !contains(names(plugin->kind), plugin->name)) {
        m_plugins.push_back(std::move(*plugin));
      }
    }
  }
}

fs::path Catalog::user_folder() { return expand_path("$XDG_DATA_HOME/ralph/plugins").value_or(fs::path()); }

std::vector<fs::path> Catalog::search_path(std::vector<fs::path> first) {
  const std::string listed = environment_value("RALPH_PLUGIN_PATH");
  for (const std::string_view folder : split(listed, ':')) {
    first.emplace_back(folder);
  }
  first.insert(first.end(), {user_folder(), library_folder() / "plugins"});
  std::erase(first, fs::path());  // An empty entry would mean the repository.
  return first;
}

Strings Catalog::names(PluginKind kind) const {
  Strings found;
  for (const Descriptor& plugin : m_plugins) {
    if (plugin.kind == kind) {
      found.push_back(plugin.name);
    }
  }
  return found;
}

std::string Catalog::searched() const { return join({m_folders.begin(), m_folders.end()}, ", "); }

const Descriptor& Catalog::describe(PluginKind kind, const std::string& name) const {
  const auto plugin = std::ranges::find_if(
      m_plugins, [&](const Descriptor& candidate) { return candidate.kind == kind && candidate.name == name; });
  if (plugin == m_plugins.end()) {
    fail("there is no {0} `{1}`.{2}\nLooked for ralph-{0}-{1}.so in {3}. `ralph plugins` lists what is there.",
         name_of(kind), name, suggestion(name, names(kind)), searched());
  }
  probe_once({&*plugin});
  return *plugin;
}

const Descriptor& Catalog::get(PluginKind kind, const std::string& name) const {
  const Descriptor& plugin = describe(kind, name);
  if (!plugin.problem.empty()) {
    fail("the {} `{}` cannot be used: {}.\nIt is {}, the first of that name in {}.", name_of(kind), name,
         plugin.problem, plugin.path.string(), searched());
  }
  return plugin;
}

std::vector<const Descriptor*> Catalog::all(PluginKind kind) const {
  std::vector<Descriptor*> plugins;
  for (Descriptor& plugin : m_plugins) {
    if (plugin.kind == kind) {
      plugins.push_back(&plugin);
    }
  }
  probe_once(plugins);
  std::ranges::stable_sort(plugins, {}, order_of_preference);
  return {plugins.begin(), plugins.end()};
}

const Descriptor* Catalog::best(PluginKind kind, const std::function<bool(const Descriptor&)>& is_wanted) const {
  std::vector<Descriptor*> candidates;
  std::multimap<uintmax_t, Descriptor*> bundled;
  for (Descriptor& plugin : m_plugins) {
    if (std::error_code gone; plugin.kind == kind && is_within(plugin.path, library_folder())) {
      bundled.emplace(fs::file_size(plugin.path, gone), &plugin);
    } else if (plugin.kind == kind) {
      candidates.push_back(&plugin);
    }
  }
  for (const auto& [size, plugin] : bundled) {
    probe_once({candidates.emplace_back(plugin)});
    if (is_wanted(*plugin)) {
      break;
    }
  }
  probe_once(candidates);
  std::erase_if(candidates, [&](const Descriptor* plugin) { return !is_wanted(*plugin); });
  return candidates.empty() ? nullptr : *std::ranges::min_element(candidates, {}, order_of_preference);
}

void Catalog::probe_once(const std::vector<Descriptor*>& plugins) const {
  const std::lock_guard lock(m_mutex);
  std::vector<Descriptor*> unread;
  std::ranges::copy_if(plugins, std::back_inserter(unread),
                       [&](const Descriptor* plugin) { return m_probed.insert(plugin).second; });
  probe(unread);
}

}  // namespace ralph
