#pragma once

#include "cli/dashboard/task_list.hpp"

namespace ralph::dashboard {

struct Node {
  ListedTask task;
  std::vector<size_t> needs{};  // Indexes of nodes.
  size_t column = 0;            // To the right of all that it needs.
  size_t row = 0;
};

struct Graph {
  std::vector<Node> nodes;
  size_t linked = 0;  // How many tasks have or are a dependency, whether shown or not.
};

// Lays out the tasks that have or are a dependency. Of many, it takes the first of `tasks` and those near them.
Graph graph_of(const std::vector<ListedTask>& tasks, const RunState& state);

}  // namespace ralph::dashboard
