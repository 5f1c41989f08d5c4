// Reads and writes the state of the tasks in a Markdown plan.
#pragma once

#include "plan.hpp"

namespace ralph::sources {

TaskState state_of(const Plan& plan, const Item& task);

// The line `Status: ...` of a task that is a heading.
std::optional<size_t> status_line(const Plan& plan, const Item& task);

// Returns the new document.
std::string with_state(const Plan& plan, const Item& task, TaskState state);

}  // namespace ralph::sources
