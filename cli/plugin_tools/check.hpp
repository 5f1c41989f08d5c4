#pragma once

#include "cli/plugin_tools/specimen.hpp"

namespace ralph {

// Puts a plugin through the trials of its kind, printing each verdict. Returns whether it showed no fault.
bool check_plugin(const Candidate& candidate);

}  // namespace ralph
