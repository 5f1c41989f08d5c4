#pragma once

#include "host/plugins.hpp"
#include "run/options.hpp"

namespace ralph {

// The first of an engine's programs that is on PATH.
std::optional<fs::path> installed_program(const Descriptor& engine);

// Which engine does what, and their instances. Any thread may call it.
class Engines {
public:
  struct Ready {
    const Descriptor& plugin;
    std::unique_ptr<Engine> engine;
    std::string program;
    Strings arguments;
    Strings writable;
  };

  Engines(Plugins& plugins, const AgentOptions& options) : m_plugins(plugins), m_options(options) {}

  // The one to use, and then its fallbacks.
  std::vector<EngineChoice> choices(std::string_view role, const Task& task, int attempt) const;

  // Every choice that the options or the plan's open tasks could lead to.
  std::vector<EngineChoice> all_choices(const Plan& plan) const;

  // Throws if the plugin or its program is missing.
  const Ready& get(const std::string& name);

  // With all that does not depend on the prompt.
  Request request_for(const EngineChoice& choice, std::string_view role, const fs::path& folder);

  // What the engine would start first, if anything. Nothing is run.
  std::optional<Command> rehearse(const EngineChoice& choice, const Request& request);

private:
  Plugins& m_plugins;
  const AgentOptions& m_options;
  std::mutex m_mutex;
  std::map<std::string, Ready> m_ready;
};

}  // namespace ralph
