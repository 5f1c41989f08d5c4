// What one issue means as a task.
#pragma once

#include <ralph/source.hpp>

#include "trust.hpp"

namespace ralph::github {

struct Reading {
  Issue issue{};
  Task task{};              // Without its dependencies. The state leaves out what a pull request adds.
  std::string objection{};  // Why it may not be taken. If there is one, the task has none of its text.
  std::vector<Number> named_blockers{};

  // Changes when a person changes the text, the labels or the trusted comments.
  std::string fingerprint{};

  // The pull request in which its work was last left, and when.
  Number pull_request = 0;
  std::string proposed_at{};
};

// Whether its labels make it one of the tasks.
bool is_selected(const Config& config, const Issue& issue);

TaskState closed_state(const Issue& issue);

// Reads the comments of an open issue, and whatever trust depends on.
Reading interpret(const Repository& repository, const Config& config, Trust& trust, const Issue& issue);

}  // namespace ralph::github
