// What a run came to: the closing summary, and `ralph status`.
#pragma once

#include "journal/run_state.hpp"

namespace ralph {

// `is_live` says whether its runner is still there.
void print_report(const RunState& state, bool is_live);

}  // namespace ralph
