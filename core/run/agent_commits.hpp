#pragma once

#include "run/workspace.hpp"

namespace ralph {

// Adds to what is staged the commits that an agent made, wherever it made them, and puts HEAD back on the slot's
// branch at `base`. If the agent moved the home branch, that is moved back. Returns whether any of them conflicted.
bool fold_in_commits(Workspace& workspace, const std::string& base);

}  // namespace ralph
