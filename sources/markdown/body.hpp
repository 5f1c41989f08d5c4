// Reads the text under a task, and the text that belongs to none.
#pragma once

#include "plan.hpp"

namespace ralph::sources {

// Fills the task's details, criteria and fields, and adds what it waits for to the references.
void read_body(const Plan& plan, size_t index, Task& task, std::vector<Reference>& references);

// Fills the backlog's context, checks and branch.
void read_surroundings(const Plan& plan, Backlog& backlog);

}  // namespace ralph::sources
