#include "common/command_line.hpp"
#include "common/stream_json_parser.hpp"

namespace ralph {
namespace {

bool is_mode(std::string_view name) { return name == "low" || name == "medium" || name == "high" || name == "ultra"; }

class AmpEngine final : public CliEngine {
public:
  static PluginInfo plugin_info() {
    return {.name = "amp", .version = RALPH_VERSION, .description = "Amp", .rank = 80};
  }

  static EngineInfo engine_info() {
    return {.flags = RALPH_ENGINE_TOKENS,
            .programs = {"amp"},
            .install_hint = "npm install -g @ampcode/cli",
            .state_paths = {"$XDG_CONFIG_HOME/amp/", "$XDG_DATA_HOME/amp/", "$XDG_CACHE_HOME/amp/"}};
  }

  Command command(const Request& request) const override {
    const bool mode = is_mode(request.model);
    return CommandLine(request)
        .flag({"--execute", "-x"})
        .flag({"--stream-json"})
        .drop_flag({"--stream-json-input"})
        .flag({"--dangerously-allow-all"})
        .flag({"--no-ide", "--ide"})
        .option({"--mode", "-m"}, mode ? request.model : "")
        .option({"--model"}, mode ? "" : request.model)
        .set_unless_inherited("AMP_SKIP_UPDATE_CHECK", "1")
        .command();
  }

  std::unique_ptr<Parser> parser(const Request& /*request*/) const override {
    return std::make_unique<StreamJsonParser>(StreamJsonDialect{.login = "run `amp login`, or set AMP_API_KEY"});
  }
};

}  // namespace
}  // namespace ralph

RALPH_EXPORT_PLUGIN(ralph::AmpEngine);
