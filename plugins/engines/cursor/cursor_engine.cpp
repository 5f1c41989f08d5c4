#include "common/command_line.hpp"
#include "common/stream_json_parser.hpp"

namespace ralph {
namespace {

class CursorParser final : public StreamJsonParser {
public:
  CursorParser()
      : StreamJsonParser(
          {.login = "run `cursor-agent login`, or set CURSOR_API_KEY", .result_joins_all_messages = true}) {}

private:
  void event(std::string_view type, Json event, Session& session) override {
    constexpr std::string_view k_suffix = "ToolCall";
    if (type == "system") {
      return;  // Its `model` is a name for display, which no price list has.
    }
    if (type != "tool_call" || event["subtype"].text() != "started") {
      return StreamJsonParser::event(type, event, session);
    }
    for (const auto& [key, call] : event["tool_call"].members()) {
      if (key.ends_with(k_suffix)) {
        report_tool(key.substr(0, key.size() - k_suffix.size()), call["args"], session);
      } else if (key == "function") {
        report_tool(call["name"].text(), call["arguments"], session);
      }
    }
  }
};

class CursorEngine final : public CliEngine {
public:
  static PluginInfo plugin_info() {
    return {.name = "cursor", .version = RALPH_VERSION, .description = "Cursor's agent CLI", .rank = 50};
  }

  // Its other name, `agent`, could be any program.
  static EngineInfo engine_info() {
    return {.flags = RALPH_ENGINE_TOKENS,
            .programs = {"cursor-agent"},
            .install_hint =
                "See https://cursor.com/docs/cli/installation. If you have it as `agent`, link that as `cursor-agent`.",
            .state_paths = {"~/.cursor/", "$XDG_CONFIG_HOME/cursor/", "$XDG_CACHE_HOME/cursor-compile-cache/"}};
  }

  Command command(const Request& request) const override {
    return CommandLine(request)
        .flag({"--print", "-p"})
        .flag({"--force", "-f", "--yolo"})
        .flag({"--trust"})
        .option({"--output-format"}, "stream-json")
        .drop_flag({"--stream-partial-output"})
        .option({"--workspace"}, request.folder)
        .option({"--model"}, request.model)
        .command();
  }

  std::unique_ptr<Parser> parser(const Request& /*request*/) const override { return std::make_unique<CursorParser>(); }
};

}  // namespace
}  // namespace ralph

RALPH_EXPORT_PLUGIN(ralph::CursorEngine);
