#pragma once

#include <ralph/source.hpp>
#include <set>
#include <unordered_map>

namespace ralph {

using TaskIds = std::set<std::string, std::less<>>;

// What a run knows about open tasks beyond the backlog.
struct Standing {
  TaskIds running{};
  TaskIds set_aside{};  // Not to be started again in this run.
  TaskIds only{};       // If not empty, the tasks that were asked for. These may be optional ones.
  bool parallel = false;
};

// Which task may start next. It does no I/O and never changes; each reading of the backlog makes a new one.
class Plan {
public:
  // Throws Error, with the line, for a duplicate id, an unknown dependency or a cycle.
  explicit Plan(Backlog backlog);
  Plan(const Plan&) = delete;

  const Backlog& backlog() const { return m_backlog; }
  const std::vector<Task>& tasks() const { return m_backlog.tasks; }
  const Task* find(std::string_view id) const;

  // The tasks that are still to be done, in file order.
  std::vector<const Task*> open(const Standing& standing = {}) const;

  // The best of the tasks that may start now: lowest group, priority, longest path (in parallel), file order.
  const Task* next(const Standing& standing = {}) const;

  // The order in which one agent would do the open tasks if all went well. Those that can never start are left out.
  std::vector<const Task*> order(const Standing& standing = {}) const;

  // The task's dependencies that are not done, then the lowest open group if that is below its own.
  Strings awaited(const Task& task) const;

  // Its dependencies and the tasks of lower groups.
  std::vector<const Task*> foundations(const Task& task) const;

private:
  struct Node {
    std::vector<size_t> dependencies;
    std::vector<size_t> dependents;
    double path = 0;     // The length of the longest chain of open tasks that starts here.
    uint32_t phase = 0;  // No lower than that of any dependency.
  };

  void link();
  std::vector<size_t> sort_by_dependencies() const;
  [[noreturn]] void refuse_cycle(const std::vector<size_t>& unmet) const;
  void refuse_waits_for_later_groups(const std::vector<size_t>& sorted) const;
  void measure(const std::vector<size_t>& sorted);
  bool goes_before(size_t left, size_t right, bool parallel) const;
  bool is_unblocked(size_t index) const;
  bool shares_files(const Task& task, const TaskIds& running) const;

  Backlog m_backlog;
  std::unordered_map<std::string_view, size_t> m_index;
  std::vector<Node> m_nodes;
  std::optional<double> m_lowest_open_group;
};

}  // namespace ralph
