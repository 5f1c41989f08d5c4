#pragma once

#include "run/workspace.hpp"

namespace ralph {

// Has an agent rewrite a rough task as a story, and gives that to the task's source. No file changes.
std::optional<Failure> refine(Run& run, Workspace& workspace, const Task& task, int attempt,
                              const std::string& last_failure);

}  // namespace ralph
