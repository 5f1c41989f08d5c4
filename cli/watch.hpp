#pragma once

#include "cli/launch.hpp"

namespace ralph {

// Runs a batch whenever there are tasks, until it is stopped. A task that was put down is not tried again until it
// changes. Returns the exit status.
int watch(App& app, Custody& custody, const fs::path& origin, Console& console);

}  // namespace ralph
