#include "cli/dashboard/graph.hpp"

#include <algorithm>

namespace ralph::dashboard {
namespace {

constexpr size_t k_most_nodes = 60;
constexpr size_t k_most_starting_points = 12;

// By index into the tasks.
struct Links {
  std::vector<size_t> needs;
  std::vector<size_t> neighbours;
};

std::vector<Links> links_of(const std::vector<ListedTask>& tasks, const RunState& state) {
  std::unordered_map<const TaskRecord*, size_t> indexes(tasks.size());
  for (size_t index = 0; index < tasks.size(); ++index) {
    indexes[tasks[index].record] = index;
  }
  std::vector<Links> links(tasks.size());
  for (size_t index = 0; index < tasks.size(); ++index) {
    for (const std::string& id : tasks[index].record->depends_on) {
      if (const auto needed = indexes.find(state.find(id)); needed != indexes.end()) {
        links[index].needs.push_back(needed->second);
        links[index].neighbours.push_back(needed->second);
        links[needed->second].neighbours.push_back(index);
      }
    }
  }
  return links;
}

// Breadth first, from a few of the earliest at a time. The `open` ones come first, and do not start beside the others.
std::set<size_t> choose(const std::vector<Links>& links, size_t open) {
  std::set<size_t> chosen;
  std::deque<size_t> queue;
  const auto take = [&](size_t index) {
    if (chosen.size() < k_most_nodes && !links[index].neighbours.empty() && chosen.insert(index).second) {
      queue.push_back(index);
    }
  };
  for (size_t next = 0; next < links.size() && chosen.size() < k_most_nodes;) {
    const size_t end = next < open ? open : links.size();
    while (next < end && queue.size() < k_most_starting_points) {
      take(next++);
    }
    for (; !queue.empty(); queue.pop_front()) {
      std::ranges::for_each(links[queue.front()].neighbours, take);
    }
  }
  return chosen;
}

// The rounds are counted so that it ends even on a cycle.
void assign_columns(std::vector<Node>& nodes) {
  for (size_t round = 0; round < nodes.size(); ++round) {
    for (Node& node : nodes) {
      for (const size_t needed : node.needs) {
        node.column = std::min(std::max(node.column, nodes[needed].column + 1), nodes.size() - 1);
      }
    }
  }
}

// Each node goes as near to the mean row of what it needs as the height of the fullest column allows.
void assign_rows(std::vector<Node>& nodes) {
  std::map<size_t, std::vector<Node*>> columns;
  size_t height = 0;
  for (Node& node : nodes) {
    columns[node.column].push_back(&node);
    height = std::max(height, columns[node.column].size());
  }
  const auto wanted_row = [&](const Node* node) {
    double sum = 0;
    for (const size_t needed : node->needs) {
      sum += static_cast<double>(nodes[needed].row);
    }
    return sum / std::max(static_cast<double>(node->needs.size()), 1.0);
  };
  for (auto& [number, column] : columns) {
    std::ranges::stable_sort(column, {}, wanted_row);
    size_t free_row = 0;
    size_t left = column.size();
    for (Node* node : column) {
      node->row = std::clamp(static_cast<size_t>(wanted_row(node)), free_row, height - left--);
      free_row = node->row + 1;
    }
  }
}

}  // namespace

Graph graph_of(const std::vector<ListedTask>& tasks, const RunState& state) {
  const std::vector<Links> links = links_of(tasks, state);
  const size_t open = std::ranges::count_if(tasks, [](const ListedTask& task) { return task.record->is_open(); });
  std::unordered_map<const TaskRecord*, size_t> chosen;
  for (const size_t index : choose(links, open)) {
    chosen[tasks[index].record] = index;
  }
  Graph graph;
  graph.linked = std::ranges::count_if(links, [](const Links& link) { return !link.neighbours.empty(); });
  std::map<size_t, size_t> node_of_task;
  for (const TaskRecord& task : state.tasks()) {  // In this order, nodes stay in place as their states change.
    if (const auto found = chosen.find(&task); found != chosen.end()) {
      node_of_task[found->second] = graph.nodes.size();
      graph.nodes.push_back({tasks[found->second]});
    }
  }
  for (const auto& [task, node] : node_of_task) {
    for (const size_t needed : links[task].needs) {
      if (node_of_task.contains(needed)) {
        graph.nodes[node].needs.push_back(node_of_task.at(needed));
      }
    }
  }
  assign_columns(graph.nodes);
  assign_rows(graph.nodes);
  return graph;
}

}  // namespace ralph::dashboard
