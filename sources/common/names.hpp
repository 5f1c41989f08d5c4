// Turns the names by which tasks refer to each other into ids.
#pragma once

#include <ralph/source.hpp>

namespace ralph::sources {

// A name under which tasks can be waited for together: a phase, or a parent.
struct TaskGroup {
  std::string id;
  std::string title;
  size_t first = 0;
  size_t end = 0;
};

// What a task waits for, as the file spells it: one name or several.
struct Reference {
  // Which of the words that name no task are passed on. Those that look like an id always are.
  enum class Unknown { all, unless_remarks, none };

  size_t first = 0;  // The tasks that wait.
  size_t end = 0;
  std::string text;
  Unknown unknown = Unknown::all;
};

// Fills `depends_on`. A name that matches nothing is passed on for the host to report.
void resolve(std::vector<Task>& tasks, const std::vector<TaskGroup>& groups, const std::vector<Reference>& references);

}  // namespace ralph::sources
