// The contract of sdk/include/ralph/*.h, as trials. They refer to the candidate, which must outlive them.
#pragma once

#include "cli/plugin_tools/specimen.hpp"

namespace ralph {

// For every kind. Each needs those before it to have passed, and the others need them all.
std::vector<Trial> entry_trials(const Candidate& candidate);

std::vector<Trial> engine_trials(const Candidate& candidate);
std::vector<Trial> source_trials(const Candidate& candidate);
std::vector<Trial> notifier_trials(const Candidate& candidate);
std::vector<Trial> cost_trials(const Candidate& candidate);

}  // namespace ralph
