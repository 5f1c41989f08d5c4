// Reads and writes the state of the tasks in a Markdown plan.
#pragma once

#include "plan.hpp"

namespace ralph::sources {

TaskState state_of(const Plan& plan, const Item& task);

// The field `Status: ...` of a task that is a heading.
struct Status {
  size_t line = 0;
  std::string_view word{};  // With any emoji, and without any remark.
  bool fills_line = false;
};

std::optional<Status> status_of(const Plan& plan, const Item& task);

// Returns the new document.
std::string with_state(const Plan& plan, const Item& task, TaskState state);

}  // namespace ralph::sources
