#include "acp_engine.hpp"

#include <ralph/words.hpp>

#include "conversation.hpp"

namespace ralph::acp {

PluginInfo AcpEngine::plugin_info() {
  return {.name = "acp",
          .version = RALPH_VERSION,
          .description = "Any agent that speaks the Agent Client Protocol",
          .settings = {{"command", "The program and the arguments that make it speak the protocol"}}};
}

EngineInfo AcpEngine::engine_info() { return {.flags = RALPH_ENGINE_TOKENS | RALPH_ENGINE_ANY_AGENT}; }

AcpEngine::AcpEngine(const Settings& settings) : m_words(split_words(settings.get("command"))) {
  if (m_words.empty()) {
    throw Error("it has no agent to run; name one with --command \"gemini --acp\"");
  }
}

Outcome AcpEngine::run(const Request& request, Session& session) const {
  Command command{.argv = m_words, .conversation = true};
  command.argv.insert(command.argv.end(), request.arguments.begin(), request.arguments.end());
  ralph_process* process = session.start(command);
  Conversation conversation(request, m_words.front(), session, process);
  Tail errors(4096);
  while (!conversation.is_over()) {
    const std::optional<Line> line = session.read_line(process);
    if (!line) {
      break;
    }
    if (line->from_stderr) {
      errors.add(line->text.substr(0, 4096));
    } else {
      conversation.receive(line->text);
    }
  }
  // An agent waits for the next prompt for as long as its input is open.
  return conversation.outcome({session.end(process), errors.text()});
}

}  // namespace ralph::acp
