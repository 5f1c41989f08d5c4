#include <algorithm>

#include "common/command_line.hpp"
#include "common/event_parser.hpp"
#include "common/scratch_folder.hpp"

namespace ralph {
namespace {

// A credit is a cent, and it accepts no limit below 30.
std::string credits_for(double budget_usd) {
  return budget_usd > 0 ? std::to_string(static_cast<int64_t>(std::clamp(budget_usd * 100, 30.0, 1e9))) : "";
}

std::vector<Usage> totals_in(std::string_view usage_file) {
  JsonReader reader;
  std::vector<Usage> totals;
  for (const auto& [model, metrics] : reader.read(usage_file)["modelMetrics"].members()) {
    const Json usage = metrics["usage"];
    totals.push_back(without_cached_input({.model = std::string(model),
                                           .input = usage["inputTokens"].count(),
                                           .cache_read = usage["cacheReadTokens"].count(),
                                           .cache_write = usage["cacheWriteTokens"].count(),
                                           .output = usage["outputTokens"].count()}));
  }
  return totals;
}

class CopilotParser final : public EventParser {
public:
  CopilotParser() : EventParser("run `copilot login`, or set COPILOT_GITHUB_TOKEN") {}

private:
  void event(std::string_view type, Json event, Session& session) override {
    const Json data = event["data"];
    if (type == "assistant.message") {
      session.text(data["content"].text());
      if (!data["parentToolCallId"]) {
        m_last_message = data["content"].text();
      }
    } else if (type == "tool.execution_start") {
      report_tool(data["toolName"].text(), data["arguments"], session);
    } else if (type == "session.error") {
      m_failure = {std::string(data["message"].text()),
                   data["errorType"].text() == "authentication" ? 401 : data["statusCode"].count()};
    } else if (type == "result") {
      conclude(event["exitCode"].number() == 0 ? Outcome::finished(m_last_message) : classified(m_failure), session);
    }
  }

  std::string m_last_message;
  Failure m_failure;
};

class CopilotEngine final : public CliEngine {
public:
  static PluginInfo plugin_info() {
    return {.name = "copilot", .version = RALPH_VERSION, .description = "GitHub Copilot CLI", .rank = 60};
  }

  static EngineInfo engine_info() {
    return {.flags = RALPH_ENGINE_TOKENS | RALPH_ENGINE_SUBAGENTS,
            .programs = {"copilot"},
            .install_hint = "npm install -g @github/copilot",
            .state_paths = {"~/.copilot/", "$COPILOT_HOME/", "$XDG_CACHE_HOME/copilot/"}};
  }

  // Subagents go in, and tokens come out, only through files.
  Outcome run(const Request& request, Session& session) const override {
    const ScratchFolder scratch;
    Request extended = request;
    extended.arguments.push_back("--usage-output-file=" + scratch.path() + "/usage.json");
    for (const Subagent& agent : request.subagents) {
      scratch.write(".github/agents/" + agent.name + ".agent.md",
                    "---\ndescription: " + json_string(agent.description) + "\n---\n" + agent.prompt + "\n");
    }
    if (!request.subagents.empty()) {
      extended.arguments.push_back("--add-dir=" + scratch.path());
    }
    Outcome outcome = CliEngine::run(extended, session);
    session.usage(totals_in(scratch.read("usage.json")));
    return outcome;
  }

  Command command(const Request& request) const override {
    CommandLine line(request);
    return line.option({"--output-format"}, "json")
        .flag({"--allow-all", "--yolo"})
        .flag({"--no-ask-user"})
        .flag({"--no-auto-update"})
        .drop_option({"--prompt", "-p", "--interactive", "-i", "-C"})
        .option({"--model"}, request.model)
        .option({"--max-ai-credits"}, credits_for(request.budget_usd))
        .option({"--usage-output-file"}, line.given({"--usage-output-file"}).value_or(""))  // The last is ours.
        .command();
  }

  std::unique_ptr<Parser> parser(const Request& /*request*/) const override {
    return std::make_unique<CopilotParser>();
  }
};

}  // namespace
}  // namespace ralph

RALPH_EXPORT_PLUGIN(ralph::CopilotEngine);
