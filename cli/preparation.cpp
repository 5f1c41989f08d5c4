#include "cli/preparation.hpp"

#include "cli/agent_options.hpp"
#include "cli/run_options.hpp"
#include "cli/services.hpp"
#include "run/checks.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

RunOptions all_options(App& app) {
  RunOptions options = run_options(app);
  options.agent = agent_options(app);
  return options;
}

}  // namespace

Preparation::Preparation(App& app, std::unique_ptr<Ledger> backlog)
    : ledger(std::move(backlog)),
      options(all_options(app)),
      policies(make_policies(app)),
      prompts(app.repository().root() / k_settings_folder / "prompts",
              app.config().path("prompt", app.repository().root())),
      engines(app.plugins(), options.agent),
      budget(options.agent, cost_models(app)) {
  require_engines(engines, budget, *ledger->plan());
  add_services(app, policies);
}

bool can_confine(const RunOptions& options, Journal* journal) {
  const std::optional<std::string> obstacle = options.sandbox ? Sandbox::obstacle() : std::nullopt;
  if (obstacle && journal != nullptr) {
    journal->warn(fmt::format("Agents and checks can write anywhere, because {}.", *obstacle));
  }
  return options.sandbox && !obstacle;
}

Strings common_checks(const Preparation& prepared, const Backlog& backlog, const fs::path& folder) {
  Strings commands;
  for (const Check& check : checks_for(prepared.options, backlog, {}, detect_checks(prepared.policies, folder))) {
    commands.push_back(check.command);
  }
  return commands;
}

}  // namespace ralph
