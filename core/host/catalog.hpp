#pragma once

#include <functional>
#include <mutex>
#include <set>

#include "host/descriptor.hpp"

namespace ralph {

// The plugins in some folders. A file is opened only when something asks about it. Any thread may call it.
class Catalog {
public:
  // The first folder that has a plugin of some kind and name hides the others.
  explicit Catalog(std::vector<fs::path> folders);

  // `first`, then RALPH_PLUGIN_PATH, the user's data folder, and the folder beside the program.
  static std::vector<fs::path> search_path(std::vector<fs::path> first);
  static fs::path user_folder();

  const std::vector<fs::path>& folders() const { return m_folders; }
  Strings names(PluginKind kind) const;

  // Throws if it is missing.
  const Descriptor& describe(PluginKind kind, const std::string& name) const;

  // Throws if it is missing or unusable.
  const Descriptor& get(PluginKind kind, const std::string& name) const;

  // By rank, with those that have none last. Unusable ones are included.
  std::vector<const Descriptor*> all(PluginKind kind) const;

  // The first of `all` that is wanted, or null. No two bundled plugins may be wanted for the same thing, so the search
  // among those stops at the first; it starts with the smallest, since some take many milliseconds to load.
  const Descriptor* best(PluginKind kind, const std::function<bool(const Descriptor&)>& is_wanted) const;

private:
  std::string searched() const;
  void probe_once(const std::vector<Descriptor*>& plugins) const;

  std::vector<fs::path> m_folders;
  mutable std::mutex m_mutex;
  mutable std::vector<Descriptor> m_plugins;
  mutable std::set<const Descriptor*> m_probed;
};

}  // namespace ralph
