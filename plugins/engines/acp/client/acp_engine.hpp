// The engine for any agent that speaks the Agent Client Protocol.
#pragma once

#include <ralph/engine.hpp>

namespace ralph::acp {

class AcpEngine final : public Engine {
public:
  static PluginInfo plugin_info();
  static EngineInfo engine_info();

  explicit AcpEngine(const Settings& settings);

  Outcome run(const Request& request, Session& session) const override;

private:
  Strings m_words;
};

}  // namespace ralph::acp
