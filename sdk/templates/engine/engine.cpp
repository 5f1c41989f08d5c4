// An engine for an agent that reads its prompt on standard input and answers in plain text.
// The contract is in <ralph/engine.h>.
#include <ralph/cli_engine.hpp>

// Follows one run. Call session.tool() and session.usage() here too, if the agent reports those.
class AgentOutput final : public ralph::Parser {
public:
  void line(std::string_view text, ralph::Session& session) override {
    session.text(text);
    m_answer.add(text);
  }

  // The cause comes from the agent's own errors, never from the answer: a model may talk about rate limits.
  ralph::Outcome outcome(const ralph::Exit& exit) override {
    if (exit.status == 0) {
      return ralph::Outcome::finished(m_answer.text());
    }
    if (exit.errors.find("rate limit") != std::string::npos) {
      return ralph::Outcome::limited(exit.errors);
    }
    if (exit.errors.find("not logged in") != std::string::npos) {
      return ralph::Outcome::needs_person(exit.errors, "run `my_plugin` once by hand, and log in");
    }
    return ralph::Outcome::failed("it exited with status " + std::to_string(exit.status) + ": " + exit.errors);
  }

private:
  ralph::Tail m_answer{64 * 1024};
};

class AgentEngine final : public ralph::CliEngine {
public:
  static ralph::PluginInfo plugin_info() {
    return {.name = "my_plugin", .version = "0.1.0", .description = "Runs the agent `my_plugin`"};
  }

  // Agents are confined: list in `state_paths` what this one must write outside the project, as in "~/.my_plugin/".
  static ralph::EngineInfo engine_info() {
    return {.programs = {"my_plugin"}, .install_hint = "put the program `my_plugin` on your PATH", .state_paths = {}};
  }

  ralph::Command command(const ralph::Request& request) const override {
    ralph::Strings argv{request.program};
    if (!request.model.empty()) {
      argv.insert(argv.end(), {"--model", request.model});
    }
    argv.insert(argv.end(), request.arguments.begin(), request.arguments.end());
    return {.argv = argv, .input = request.prompt};
  }

  std::unique_ptr<ralph::Parser> parser(const ralph::Request& /*request*/) const override {
    return std::make_unique<AgentOutput>();
  }
};

RALPH_EXPORT_PLUGIN(AgentEngine);
