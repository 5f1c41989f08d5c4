// From settings to what the core takes.
#pragma once

#include "cli/app.hpp"
#include "policies/inherited_files.hpp"
#include "run/run.hpp"

namespace ralph {

// Takes `[AGENT-COMMAND] [N|auto] [FEATURE]`, as earlier runners do, into the settings.
void take_short_forms(App& app);

// Chooses the engine too, and gives it the --command. Throws if no engine is installed.
AgentOptions agent_options(App& app);

// All but `agent`.
RunOptions run_options(App& app);

InheritedFiles inherited_files(App& app);

Policies make_policies(App& app);

std::vector<std::unique_ptr<CostModel>> cost_models(App& app);

}  // namespace ralph
