// Instances of plugins, behind the same four interfaces that the SDK's wrapper offers to their authors.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <ralph/notifier.hpp>

#include "host/catalog.hpp"

namespace ralph {

// Must outlive the instances that it makes.
class Plugins {
public:
  using Warn = std::function<void(std::string_view)>;

  Plugins(std::vector<fs::path> folders, Warn warn);

  const Catalog& catalog() const { return m_catalog; }

  // Plugins of different kinds that share a name share its settings; each gets the keys that it declares.
  void add_setting(const std::string& plugin, Setting setting);

  std::unique_ptr<Engine> engine(const std::string& name);
  std::unique_ptr<Source> source(const std::string& name);
  std::unique_ptr<Notifier> notifier(const std::string& name);
  std::unique_ptr<CostModel> cost_model(const std::string& name);

  // Plugins that wait give up from now on.
  void tell_to_stop() { m_stopping = true; }

  // The environment variables that belong to the instances made so far.
  Strings secrets() const;

private:
  template <class Adapter>
  std::unique_ptr<Adapter> instantiate(PluginKind kind, const std::string& name);

  Catalog m_catalog;
  Warn m_warn;
  std::atomic<bool> m_stopping = false;
  ralph_host m_host;
  std::map<std::string, Settings> m_settings;
  mutable std::mutex m_mutex;
  Strings m_secrets;
};

}  // namespace ralph
