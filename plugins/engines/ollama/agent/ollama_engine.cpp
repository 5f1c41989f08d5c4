#include "ollama_engine.hpp"

#include "tool_loop.hpp"

namespace ralph::ollama {

PluginInfo OllamaEngine::plugin_info() {
  return {.name = "ollama",
          .version = RALPH_VERSION,
          .description = "A model served by Ollama, with tools to read, write, edit, search and run",
          .settings = {{"url", "The server's address (OLLAMA_HOST, or http://127.0.0.1:11434)", true},
                       {"max_turns", "The most replies of the model in one attempt (100)"},
                       {"command_timeout", "The seconds that one of the model's commands may take (600)"},
                       {"options", "The model's options, such as num_ctx (32768) and temperature"}}};
}

EngineInfo OllamaEngine::engine_info() { return {.flags = RALPH_ENGINE_TOKENS | RALPH_ENGINE_COST}; }

Outcome OllamaEngine::run(const Request& request, Session& session) const {
  Config config;
  try {
    config = m_config.with_arguments(request.arguments);
  } catch (const Error& failure) {
    return Outcome::needs_person(failure.what(), "after `--`, write NAME=VALUE, as in num_ctx=65536 temperature=0.2");
  }
  return work(request, config, session);
}

Outcome OllamaEngine::work(const Request& request, const Config& config, Session& session) const {
  try {
    Server server(config.server, session);
    Model model = server.find_model(request.model);
    m_has_answered = true;
    return Outcome::finished(ToolLoop(request, config, std::move(model), server, session).last_message());
  } catch (const Halt& halt) {
    return halt.outcome;
  } catch (const http::Failure& failure) {
    if (failure.kind() == http::Failure::Kind::cancelled) {
      return Outcome::failed("the run was stopped");
    }
    const std::string cause =
        "no answer from Ollama at " + config.server.host + ":" + config.server.port + ": " + failure.what();
    return m_has_answered
               ? Outcome::transient(cause)
               : Outcome::needs_person(cause, "start it with `ollama serve`, or set OLLAMA_HOST to its address");
  }
}

}  // namespace ralph::ollama
