#pragma once

#include "cli/views/progress.hpp"

namespace ralph::dashboard {

struct ListedTask {
  const TaskRecord* record = nullptr;
  TaskStatus status;
};

// The tasks of the backlog and the run: those that need a person, the running, the other open ones, and the rest.
std::vector<ListedTask> tasks_by_urgency(const RunState& state, bool is_live);

struct TaskQuery {
  std::string status;  // A status word, or empty for all.
  std::string search;  // Each of its words must be in the id or the title.
  size_t page = 0;
};

struct TaskPage {
  std::vector<std::pair<TaskStatus, size_t>> counts;  // Of what the search found.
  std::vector<ListedTask> rows;
  size_t page = 0;
  size_t pages = 0;
};

TaskPage page_of(const std::vector<ListedTask>& tasks, const TaskQuery& query);

}  // namespace ralph::dashboard
