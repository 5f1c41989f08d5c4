#include "common/command_line.hpp"
#include "common/event_parser.hpp"

namespace ralph {
namespace {

constexpr const char* k_config_variable = "OPENCODE_CONFIG_CONTENT";

std::string config_with(const std::vector<Subagent>& subagents) {
  JsonMembers agents;
  for (const Subagent& agent : subagents) {
    agents.emplace_back(agent.name, json_object({{"mode", json_string("subagent")},
                                                 {"description", json_string(agent.description)},
                                                 {"prompt", json_string(agent.prompt)}}));
  }
  const std::string inherited = environment_variable(k_config_variable);
  const auto merged = json_merge(inherited.empty() ? "{}" : inherited, json_object({{"agent", json_object(agents)}}));
  if (!merged) {
    throw Error(std::string(k_config_variable) + " is not a JSON object, so no subagents can be added; correct it");
  }
  return *merged;
}

// The stream has no final event: the run has finished if its last step ended because the model stopped.
class OpencodeParser final : public EventParser {
public:
  explicit OpencodeParser(std::string model)
      : EventParser("run `opencode auth login`"), m_total{.model = std::move(model)} {}

  Outcome outcome(const Exit& exit) override { return m_failure ? *m_failure : EventParser::outcome(exit); }

private:
  void event(std::string_view type, Json event, Session& session) override {
    const Json part = event["part"];
    if (type == "step_start") {
      resume(session);
      m_started = true;
      m_failure.reset();
      m_message.clear();
    } else if (type == "text") {
      session.text(part["text"].text());
      m_message.append(m_message.empty() ? "" : "\n").append(part["text"].text());
    } else if (type == "tool_use") {
      report_tool(part["tool"].text(), part["state"]["input"], session);
    } else if (type == "step_finish") {
      count(part, session);
      if (part["reason"].text() == "stop") {
        conclude(Outcome::finished(m_message), session);
      }
    } else if (type == "error") {
      m_failure = failure_from(event["error"]);
    }
  }

  void count(Json step, Session& session) {
    const Json tokens = step["tokens"];
    m_total.input += tokens["input"].count();
    m_total.cache_read += tokens["cache"]["read"].count();
    m_total.cache_write += tokens["cache"]["write"].count();
    m_total.output += tokens["output"].count() + tokens["reasoning"].count();
    // It says 0 when it has no price for the model.
    if (const double cost = step["cost"].number().value_or(0); cost > 0) {
      m_total.cost_usd = m_total.cost_usd.value_or(0) + cost;
    }
    session.usage({m_total});
  }

  Outcome failure_from(Json error) const {
    const std::string_view name = error["name"].text();
    const std::string message(error["data"]["message"] ? error["data"]["message"].text() : name);
    if (!m_started && message.starts_with("Unexpected server error")) {  // All that it says of an unknown model.
      return Outcome::needs_person(message, "check that `opencode models` lists the model, as PROVIDER/MODEL");
    }
    const Outcome outcome =
        classified({message, name == "ProviderAuthError" ? 401 : error["data"]["statusCode"].count()});
    const bool retryable = outcome.kind == Outcome::Kind::failed && error["data"]["isRetryable"].is_true();
    return retryable ? Outcome::transient(message) : outcome;
  }

  Usage m_total;
  std::string m_message;
  std::optional<Outcome> m_failure;
  bool m_started = false;
};

class OpencodeEngine final : public CliEngine {
public:
  static PluginInfo plugin_info() {
    return {.name = "opencode", .version = RALPH_VERSION, .description = "OpenCode", .rank = 40};
  }

  static EngineInfo engine_info() {
    return {.flags = RALPH_ENGINE_TOKENS | RALPH_ENGINE_COST | RALPH_ENGINE_SUBAGENTS,
            .programs = {"opencode"},
            .install_hint = "npm install -g opencode-ai",
            .state_paths = {"$XDG_CONFIG_HOME/opencode/", "$XDG_DATA_HOME/opencode/", "$XDG_STATE_HOME/opencode/",
                            "$XDG_CACHE_HOME/opencode/"}};
  }

  Command command(const Request& request) const override {
    CommandLine line(request);
    line.flag({"run"})
        .option({"--format"}, "json")
        .flag({"--auto", "--dangerously-skip-permissions"})
        .default_option({"--title"}, "ralph")  // Otherwise it asks the model for one, and does not count the tokens.
        .option({"--model", "-m"}, request.model)
        .option({"--dir"}, request.folder)  // It believes PWD rather than its working directory.
        .set("PWD", request.folder)
        .set_unless_inherited("OPENCODE_DISABLE_AUTOUPDATE", "1");
    if (!request.subagents.empty()) {
      line.set(k_config_variable, config_with(request.subagents));
    }
    return line.command();
  }

  std::unique_ptr<Parser> parser(const Request& request) const override {
    return std::make_unique<OpencodeParser>(chosen_model(request));
  }
};

}  // namespace
}  // namespace ralph

RALPH_EXPORT_PLUGIN(ralph::OpencodeEngine);
