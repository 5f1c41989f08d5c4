#include <algorithm>
#include <ctime>

#include "common/command_line.hpp"
#include "common/event_parser.hpp"

namespace ralph {
namespace {

// After an HTTP error the exit status is the only trace of the HTTP status: its low byte.
uint64_t http_status_of(const Exit& exit) { return exit.status >= 400 - 256 ? exit.status + 256 : 0; }

std::vector<Usage> totals_in(Json stats) {
  std::vector<Usage> totals;
  for (const auto& [model, counts] : stats["models"].members()) {
    const uint64_t input = counts["input_tokens"].count();
    // Thinking is billed as output, but counted only in the total.
    const uint64_t generated = std::max(counts["total_tokens"].count(), input) - input;
    totals.push_back(without_cached_input({.model = std::string(model),
                                           .input = input,
                                           .cache_read = counts["cached"].count(),
                                           .output = std::max(generated, counts["output_tokens"].count())}));
  }
  return totals;
}

class GeminiParser final : public EventParser {
public:
  GeminiParser() : EventParser("set GEMINI_API_KEY, or run `gemini` and choose how to sign in") {}

  Outcome outcome(const Exit& exit) override {
    constexpr int k_bad_settings = 52;
    constexpr int k_untrusted_folder = 55;
    if (exit.status == k_bad_settings || exit.status == k_untrusted_folder) {
      return Outcome::needs_person(exit.errors, "run `gemini` in the repository and correct its settings");
    }
    if (!m_failed) {
      return EventParser::outcome(exit);
    }
    const uint64_t status = http_status_of(exit);
    const Outcome outcome = classified({m_error, status});
    // Google's limit per minute is worded like another service's empty account.
    return status == 429 ? Outcome::limited(outcome.message, reset_time(m_error, std::time(nullptr))) : outcome;
  }

private:
  void event(std::string_view type, Json event, Session& session) override {
    if (type == "message" && event["role"].text() == "assistant") {
      m_message += event["content"].text();
      session.text({});
    } else if (type == "tool_use") {
      session.text(std::exchange(m_message, {}));
      report_tool(event["tool_name"].text(), event["parameters"], session);
    } else if (type == "error") {
      m_error = event["message"].text();
    } else if (type == "result") {
      session.text(m_message);
      session.usage(totals_in(event["stats"]));
      m_failed = event["status"].text() != "success";
      if (const Json message = event["error"]["message"]) {
        m_error = message.text();
      }
      conclude(m_failed ? Outcome::failed(m_error) : Outcome::finished(m_message), session);
    }
  }

  std::string m_message;  // The fragments since the last tool call.
  std::string m_error;
  bool m_failed = false;
};

class GeminiEngine final : public CliEngine {
public:
  static PluginInfo plugin_info() {
    return {.name = "gemini", .version = RALPH_VERSION, .description = "Gemini CLI", .rank = 30};
  }

  static EngineInfo engine_info() {
    return {.flags = RALPH_ENGINE_TOKENS,
            .programs = {"gemini"},
            .install_hint = "npm install -g @google/gemini-cli",
            .default_model = "gemini-3.1-pro-preview",
            .state_paths = {"~/.gemini/", "$GEMINI_CLI_HOME/.gemini/"}};
  }

  Command command(const Request& request) const override {
    // Unlike --skip-trust, the variable also lets it load the repository's own settings.
    return gemini_style_command(request).set("GEMINI_CLI_TRUST_WORKSPACE", "true").command();
  }

  std::unique_ptr<Parser> parser(const Request& /*request*/) const override { return std::make_unique<GeminiParser>(); }
};

}  // namespace
}  // namespace ralph

RALPH_EXPORT_PLUGIN(ralph::GeminiEngine);
