// Gives tasks their ids, and turns the names by which they refer to each other into ids.
#pragma once

#include <ralph/source.hpp>

namespace ralph::sources {

// The number or code that a title starts with.
struct Label {
  enum class Kind { none, number, code, step, story, task };

  Kind kind = Kind::none;
  std::string_view text{};  // "2.1", "US-001", "Step 2", "Task 3"
  std::string_view word{};  // What comes before its number.
  std::string_view rest{};  // The title after it.
};

Label label_of(std::string_view title);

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

// Gives a slug of its title to each task that has no id.
void assign_ids(std::vector<Task>& tasks);

// Fills `depends_on`. A name that matches nothing is passed on for the host to report.
void resolve(std::vector<Task>& tasks, const std::vector<TaskGroup>& groups, const std::vector<Reference>& references);

// Throws if there is none.
size_t index_of(const std::vector<Task>& tasks, std::string_view id);

}  // namespace ralph::sources
