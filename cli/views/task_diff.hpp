#pragma once

#include "journal/run_state.hpp"
#include "system/repository.hpp"

namespace ralph {

// A task's change as a patch: what landed, what is kept on its branch, or what its agent has done so far, new files
// included. It disturbs no run. Empty if there is none, or git no longer has it. A long one is cut, and says so.
std::string diff_of(const TaskRecord& task, const Repository& repository);

}  // namespace ralph
