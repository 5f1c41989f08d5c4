#include "plan/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>

namespace ralph {
namespace {

bool is_wanted(const Task& task, const Standing& standing) {
  if (standing.only.empty()) {
    return task.is_open();
  }
  return standing.only.contains(task.id) && (task.is_open() || task.state == TaskState::optional);
}

bool is_in_folder(std::string_view path, std::string_view folder) {
  return path.starts_with(folder)
         && (path.size() == folder.size() || folder.ends_with('/') || path[folder.size()] == '/');
}

// The length of a task that does not state one.
double usual_length(const std::vector<Task>& tasks) {
  double total = 0;
  double count = 0;
  for (const Task& task : tasks) {
    total += task.length;
    count += task.length > 0 ? 1 : 0;
  }
  return count > 0 ? total / count : 1;
}

}  // namespace

Plan::Plan(Backlog backlog) : m_backlog(std::move(backlog)), m_nodes(m_backlog.tasks.size()) {
  m_index.reserve(tasks().size());
  for (const Task& task : tasks()) {
    const auto [first, is_new] = m_index.emplace(task.id, m_index.size());
    if (!is_new) {
      throw Error(fmt::format("two tasks have the id `{}`: \"{}\" and \"{}\". Give one of them another id.", task.id,
                              tasks()[first->second].title, task.title),
                  task.line);
    }
    if (task.is_open() && task.group) {
      m_lowest_open_group = std::min(*task.group, m_lowest_open_group.value_or(*task.group));
    }
  }
  link();
  const std::vector<size_t> sorted = sort_by_dependencies();
  refuse_waits_for_later_groups(sorted);
  measure(sorted);
}

void Plan::link() {
  for (size_t index = 0; index < tasks().size(); ++index) {
    const Task& task = tasks()[index];
    for (const std::string& id : task.depends_on) {
      const auto found = m_index.find(id);
      if (found == m_index.end()) {
        throw Error(
            fmt::format("`{}` depends on `{}`, and there is no such task. Correct the name or remove it.", task.id, id),
            task.line);
      }
      m_nodes[index].dependencies.push_back(found->second);
      m_nodes[found->second].dependents.push_back(index);
    }
  }
}

std::vector<size_t> Plan::sort_by_dependencies() const {
  std::vector<size_t> sorted;
  std::vector<size_t> unmet;
  for (const Node& node : m_nodes) {
    if (node.dependencies.empty()) {
      sorted.push_back(unmet.size());
    }
    unmet.push_back(node.dependencies.size());
  }
  for (size_t placed = 0; placed < sorted.size(); ++placed) {
    for (const size_t dependent : m_nodes[sorted[placed]].dependents) {
      if (--unmet[dependent] == 0) {
        sorted.push_back(dependent);
      }
    }
  }
  if (sorted.size() < m_nodes.size()) {
    refuse_cycle(unmet);
  }
  return sorted;
}

void Plan::refuse_cycle(const std::vector<size_t>& unmet) const {
  const auto is_stuck = [&](size_t index) { return unmet[index] > 0; };
  const auto follow = [&](size_t index) { return *std::ranges::find_if(m_nodes[index].dependencies, is_stuck); };
  size_t start = std::ranges::find_if(unmet, [](size_t count) { return count > 0; }) - unmet.begin();
  for (std::vector<bool> seen(unmet.size()); !seen[start]; start = follow(start)) {
    seen[start] = true;
  }
  const auto name = [&](size_t index) { return fmt::format("`{}` ({})", tasks()[index].id, tasks()[index].title); };
  std::string chain = name(start);
  size_t index = follow(start);
  for (int shown = 1; index != start && shown < 20; ++shown, index = follow(index)) {
    chain += " -> " + name(index);
  }
  throw Error(fmt::format("the dependencies form a cycle: {} -> {}`{}`. Remove one of them.", chain,
                          index == start ? "" : "... -> ", tasks()[start].id),
              tasks()[start].line);
}

void Plan::refuse_waits_for_later_groups(const std::vector<size_t>& sorted) const {
  std::vector<const Task*> latest(tasks().size());  // Of the open tasks that each one needs, itself included.
  for (const size_t index : sorted) {
    const Task& task = tasks()[index];
    if (!task.is_open()) {
      continue;
    }
    latest[index] = &task;
    for (const size_t dependency : m_nodes[index].dependencies) {
      if (latest[dependency] != nullptr && latest[dependency]->group > latest[index]->group) {
        latest[index] = latest[dependency];
      }
    }
    if (task.group && latest[index] != &task) {
      throw Error(
          fmt::format("`{}` depends on `{}`, which is in a later group, so each waits for the other. Change the "
                      "group or the dependency.",
                      task.id, latest[index]->id),
          task.line);
    }
  }
}

void Plan::measure(const std::vector<size_t>& sorted) {
  for (const size_t index : sorted) {
    Node& node = m_nodes[index];
    node.phase = tasks()[index].phase;
    for (const size_t dependency : node.dependencies) {
      node.phase = std::max(node.phase, m_nodes[dependency].phase);
    }
  }
  const double usual = usual_length(tasks());
  for (auto index = sorted.rbegin(); index != sorted.rend(); ++index) {
    Node& node = m_nodes[*index];
    const Task& task = tasks()[*index];
    for (const size_t dependent : node.dependents) {
      node.path = std::max(node.path, m_nodes[dependent].path);
    }
    node.path = task.is_open() ? node.path + (task.length > 0 ? task.length : usual) : 0;
  }
}

const Task* Plan::find(std::string_view id) const {
  const auto found = m_index.find(id);
  return found == m_index.end() ? nullptr : &tasks()[found->second];
}

std::vector<const Task*> Plan::open(const Standing& standing) const {
  std::vector<const Task*> found;
  for (const Task& task : tasks()) {
    if (is_wanted(task, standing)) {
      found.push_back(&task);
    }
  }
  return found;
}

bool Plan::goes_before(size_t left, size_t right, bool parallel) const {
  const auto key = [&](size_t index) {
    const Task& task = tasks()[index];
    return std::tuple(task.group.value_or(0), task.priority.value_or(std::numeric_limits<double>::infinity()),
                      parallel ? -m_nodes[index].path : 0, index);
  };
  return key(left) < key(right);
}

bool Plan::is_unblocked(size_t index) const {
  const std::optional<double>& group = tasks()[index].group;
  return !(group && m_lowest_open_group && *m_lowest_open_group < *group)
         && std::ranges::all_of(m_nodes[index].dependencies,
                                [&](size_t dependency) { return tasks()[dependency].state == TaskState::done; });
}

bool Plan::shares_files(const Task& task, const TaskIds& running) const {
  const auto overlaps = [&](const std::string& theirs) {
    return std::ranges::any_of(
        task.files, [&](const std::string& ours) { return is_in_folder(ours, theirs) || is_in_folder(theirs, ours); });
  };
  return !task.files.empty() && std::ranges::any_of(running, [&](const std::string& id) {
    const Task* other = find(id);
    return other != nullptr && std::ranges::any_of(other->files, overlaps);
  });
}

const Task* Plan::next(const Standing& standing) const {
  // A phase holds later ones back only while it has a task that runs or could run, so a failure blocks nothing.
  std::vector<size_t> candidates;
  uint32_t current_phase = UINT32_MAX;
  for (size_t index = 0; index < tasks().size(); ++index) {
    const Task& task = tasks()[index];
    if (is_wanted(task, standing) && !standing.set_aside.contains(task.id) && is_unblocked(index)) {
      if (standing.parallel && m_nodes[index].phase > 0) {
        current_phase = std::min(current_phase, m_nodes[index].phase);
      }
      if (!standing.running.contains(task.id)) {
        candidates.push_back(index);
      }
    }
  }
  std::optional<size_t> best;
  for (const size_t index : candidates) {
    if (m_nodes[index].phase <= current_phase && (!best || goes_before(index, *best, standing.parallel))
        && !shares_files(tasks()[index], standing.running)) {
      best = index;
    }
  }
  return best ? &tasks()[*best] : nullptr;
}

std::vector<const Task*> Plan::order(const Standing& standing) const {
  const auto before = [&](size_t left, size_t right) { return goes_before(left, right, standing.parallel); };
  std::set<size_t, decltype(before)> ready(before);
  std::map<double, size_t> open_in_group;
  std::vector<size_t> unmet(tasks().size());
  for (size_t index = 0; index < tasks().size(); ++index) {
    const Task& task = tasks()[index];
    unmet[index] = std::ranges::count_if(m_nodes[index].dependencies,
                                         [&](size_t other) { return tasks()[other].state != TaskState::done; });
    if (task.is_open() && task.group) {
      ++open_in_group[*task.group];
    }
    if (unmet[index] == 0 && is_wanted(task, standing)) {
      ready.insert(index);
    }
  }
  const auto group_is_due = [&](size_t index) {
    return !tasks()[index].group || open_in_group.empty() || *tasks()[index].group <= open_in_group.begin()->first;
  };
  std::vector<const Task*> ordered;
  for (auto due = ready.begin(); (due = std::ranges::find_if(ready, group_is_due)) != ready.end();) {
    const size_t index = ready.extract(due).value();
    const Task& task = *ordered.emplace_back(&tasks()[index]);
    if (task.is_open() && task.group && --open_in_group[*task.group] == 0) {
      open_in_group.erase(*task.group);
    }
    for (const size_t dependent : m_nodes[index].dependents) {
      if (--unmet[dependent] == 0 && is_wanted(tasks()[dependent], standing)) {
        ready.insert(dependent);
      }
    }
  }
  return ordered;
}

Strings Plan::awaited(const Task& task) const {
  Strings ids;
  std::ranges::copy_if(task.depends_on, std::back_inserter(ids),
                       [&](const std::string& id) { return find(id)->state != TaskState::done; });
  if (task.group && m_lowest_open_group && *m_lowest_open_group < *task.group) {
    ids.push_back(fmt::format("group {}", *m_lowest_open_group));
  }
  return ids;
}

std::vector<const Task*> Plan::foundations(const Task& task) const {
  std::vector<const Task*> found;
  for (const Task& other : tasks()) {
    if ((task.group && other.group && *other.group < *task.group)
        || std::ranges::find(task.depends_on, other.id) != task.depends_on.end()) {
      found.push_back(&other);
    }
  }
  return found;
}

}  // namespace ralph
