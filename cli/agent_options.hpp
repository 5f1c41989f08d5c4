// From settings to the engines, models and prices of a run.
#pragma once

#include "cli/app.hpp"
#include "run/run.hpp"

namespace ralph {

// Chooses the engine too, and gives it the --command. Throws if no engine is installed.
AgentOptions agent_options(App& app);

std::vector<std::unique_ptr<CostModel>> cost_models(App& app);

}  // namespace ralph
