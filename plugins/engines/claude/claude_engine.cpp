#include <algorithm>

#include "common/claude_code.hpp"
#include "common/stream_json_parser.hpp"

namespace ralph {
namespace {

class ClaudeEngine final : public CliEngine {
public:
  static PluginInfo plugin_info() {
    return {.name = "claude", .version = RALPH_VERSION, .description = "Claude Code", .rank = 10};
  }

  static EngineInfo engine_info() { return claude_code_info(RALPH_ENGINE_COST, {"claude"}); }

  Command command(const Request& request) const override {
    constexpr double k_smallest_budget = 0.000001;  // Less would be written as 0.
    CommandLine line = claude_code_command(request);
    if (request.budget_usd > 0) {
      line.option({"--max-budget-usd"}, std::to_string(std::max(request.budget_usd, k_smallest_budget)));
    }
    return line.command();
  }

  std::unique_ptr<Parser> parser(const Request& /*request*/) const override {
    return std::make_unique<StreamJsonParser>(
        StreamJsonDialect{.login = "run `claude` and sign in, or set ANTHROPIC_API_KEY", .real_cost = true});
  }
};

}  // namespace
}  // namespace ralph

RALPH_EXPORT_PLUGIN(ralph::ClaudeEngine);
