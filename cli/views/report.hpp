// What a run came to: the closing summary, and `ralph status`.
#pragma once

#include "journal/run_state.hpp"

namespace ralph {

// One or two sentences. A run that has not ended is taken to be running.
std::string headline(const RunState& state);

// `is_live` says whether its runner is still there.
void print_report(const RunState& state, bool is_live);

// What a person can do about a task that was put down.
std::string next_step(const TaskHeld& task);

}  // namespace ralph
