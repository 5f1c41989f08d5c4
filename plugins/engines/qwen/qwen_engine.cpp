#include "common/command_line.hpp"
#include "common/stream_json_parser.hpp"

namespace ralph {
namespace {

constexpr std::string_view k_api_error = "[API Error: ";

class QwenParser final : public StreamJsonParser {
public:
  QwenParser()
      : StreamJsonParser({.login = "set OPENAI_API_KEY, OPENAI_BASE_URL and OPENAI_MODEL, or run `qwen` and sign in",
                          .input_includes_cache = true}) {}

  // No setting shortens its ten rounds of retries, which take an hour, and only this line has their cause.
  void error_line(std::string_view text, Session& session) override {
    const size_t error = text.find(k_api_error);
    if (text.starts_with("Retrying in ") && error != std::string_view::npos
        && text.find("(attempt 1/") == std::string_view::npos) {
      conclude(classified({std::string(text.substr(error))}), session);
    }
  }

private:
  // Version 0.15, which npm picks on Node.js 20, appends the error to the model's text and calls that a success.
  Outcome ending(Json result) const override {
    const Outcome outcome = StreamJsonParser::ending(result);
    const size_t error = outcome.message.rfind(k_api_error);
    const bool ends_in_error = error == 0 || (error != std::string::npos && outcome.message.ends_with(']'));
    return outcome.kind == Outcome::Kind::finished && ends_in_error ? classified({outcome.message.substr(error)})
                                                                    : outcome;
  }
};

class QwenEngine final : public CliEngine {
public:
  static PluginInfo plugin_info() {
    return {.name = "qwen", .version = RALPH_VERSION, .description = "Qwen Code", .rank = 70};
  }

  static EngineInfo engine_info() {
    return {.flags = RALPH_ENGINE_TOKENS,
            .programs = {"qwen"},
            .install_hint = "npm install -g @qwen-code/qwen-code (with Node.js 22 or later)",
            .state_paths = {"~/.qwen/", "$QWEN_HOME/", "$QWEN_RUNTIME_DIR/"}};
  }

  Command command(const Request& request) const override {
    return gemini_style_command(request)
        .set("QWEN_CODE_SUPPRESS_YOLO_WARNING", "1")
        .unset("QWEN_CODE_UNATTENDED_RETRY")
        .command();
  }

  std::unique_ptr<Parser> parser(const Request& /*request*/) const override { return std::make_unique<QwenParser>(); }
};

}  // namespace
}  // namespace ralph

RALPH_EXPORT_PLUGIN(ralph::QwenEngine);
