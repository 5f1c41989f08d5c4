// The engine for models that Ollama serves. Ollama is no agent, so this plugin is one.
#pragma once

#include <atomic>
#include <ralph/engine.hpp>

#include "config.hpp"

namespace ralph::ollama {

class OllamaEngine final : public Engine {
public:
  static PluginInfo plugin_info();
  static EngineInfo engine_info();

  explicit OllamaEngine(const Settings& settings) : m_config(Config::read(settings)) {}

  Outcome run(const Request& request, Session& session) const override;

private:
  Outcome work(const Request& request, const Config& config, Session& session) const;

  Config m_config;

  // A server that was never there needs a person. One that has gone away is probably restarting.
  mutable std::atomic<bool> m_has_answered = false;
};

}  // namespace ralph::ollama
