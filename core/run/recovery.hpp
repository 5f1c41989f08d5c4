#pragma once

#include "run/run.hpp"

namespace ralph {

using OpenSource = std::function<std::unique_ptr<Source>(const RunStarted&)>;

// Brings the checkout and the journal of the latest run to the state that a clean stop would have left: landings
// are completed or undone, work is put on branches, and the checkout is back on its branch. It can itself be killed
// at any point. The caller holds the runner's lock. Returns the work that is held.
std::vector<TaskHeld> recover(const RunOptions& options, const Repository& repository, const Store& store,
                              const OpenSource& open_source, const Policies& policies, const Observer& observer);

}  // namespace ralph
