// Turns a Markdown plan into the tasks that the host sees.
#pragma once

#include "plan.hpp"

namespace ralph::sources {

// The tasks with their ids, titles and lines alone.
std::vector<Task> identify_tasks(const Plan& plan);

Backlog list_tasks(const Plan& plan);

}  // namespace ralph::sources
