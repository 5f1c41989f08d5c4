#include "run/roster.hpp"

#include <algorithm>

#include "run/claims.hpp"
#include "system/text.hpp"

namespace ralph {

Roster::Roster(Run& run, Iterations& iterations, const std::vector<TaskHeld>& held)
    : m_run(run),
      m_iterations(iterations),
      m_standing{.set_aside = run.options.passed_over, .only = run.options.only, .parallel = run.options.slots > 1} {
  const std::shared_ptr<const Plan> plan = run.ledger.plan();
  for (const TaskHeld& task : held) {
    if (const Task* listed = plan->find(task.task); listed && task.is_of(listed->title, run.home_branch)) {
      m_held[task.task] = task;
    }
  }
}

// With the lock on the checkout, a task that is marked as in progress can only be left over.
void Roster::begin() {
  const std::shared_ptr<const Plan> plan = m_run.ledger.plan();
  for (const Task& task : plan->tasks()) {
    if (task.state == TaskState::started && !m_run.ledger.file().empty() && m_run.claims == nullptr) {
      m_run.ledger.record({task.id, TaskState::open});
      m_run.ledger.log_activity(task.id, "reset", "it was left in progress");
      m_run.journal.note(fmt::format("Reopened {}, which was left in progress.", one_line(task.id)));
    }
  }
  read_plan();
}

const Plan& Roster::read_plan() {
  m_run.destination.verify(m_run);
  if (std::shared_ptr<const Plan> plan = m_run.ledger.plan_patiently(m_run.stop); plan != m_plan) {
    announce(*plan);
    m_plan = std::move(plan);
    m_iterations.allow_for(m_plan->open(m_standing).size() + m_landed.size());
  }
  return *m_plan;
}

void Roster::announce(const Plan& plan) {
  const auto is_known = [&](const Task& before, const Task& after) {
    const bool is_our_tick =
        after.state == TaskState::done && (m_landed.contains(after.id) || m_standing.running.contains(after.id));
    return before.id == after.id && before.title == after.title && before.depends_on == after.depends_on
           && (before.state == after.state || (before.is_open() && after.is_open()) || is_our_tick);
  };
  if (!m_plan || !std::ranges::equal(m_plan->tasks(), plan.tasks(), is_known)) {
    BacklogRead event;
    for (const Task& task : plan.tasks()) {
      event.tasks.push_back({task.id, task.title, task.state, task.depends_on});
    }
    m_run.journal.record(std::move(event));
  }
}

bool Roster::start_ready_tasks(size_t most, const Starter& start) {
  Standing standing = m_standing;
  if (m_run.ledger.file().empty()) {  // A service's list can lag behind a write.
    standing.set_aside.insert(m_landed.begin(), m_landed.end());
  }
  add_tasks_of_others(standing);
  read_plan();
  for (size_t started = 0; started < most; ++started) {
    const std::optional<TaskRun::Start> picked = pick(standing);
    if (!picked) {
      break;
    }
    start(*picked);
    m_standing.running.insert(picked->task.id);
  }
  return std::ranges::any_of(m_plan->open(standing), [&](const Task* task) {
    return standing.running.contains(task->id) && !standing.set_aside.contains(task->id);
  });
}

void Roster::add_tasks_of_others(Standing& standing) const {
  if (m_run.claims != nullptr) {
    standing.running.merge(m_run.claims->held_by_others(*m_plan));
  }
}

// `standing` also counts the tasks of other workers as running.
std::optional<TaskRun::Start> Roster::pick(Standing& standing) {
  while (const Task* task = m_plan->next(standing)) {
    if (task->is_rough && m_refined.contains(task->id)) {  // Its source has not caught up.
      standing.set_aside.insert(task->id);
      continue;
    }
    standing.running.insert(task->id);
    // A dependency that is ticked but still claimed is waiting for its CI.
    if (m_run.claims != nullptr && std::ranges::any_of(task->depends_on, [&](const std::string& id) {
          return standing.running.contains(id);
        })) {
      continue;
    }
    if (start_of(*task).needs_iteration()) {
      m_run.agents.check_run_goes_on();
      m_iterations.require_one();
    }
    if (std::optional<TaskRun::Start> picked =
            m_run.claims == nullptr ? start_of(*task) : claim(std::string(task->id))) {
      if (picked->needs_iteration()) {
        m_iterations.take();
      }
      return picked;
    }
    add_tasks_of_others(standing);
    read_plan();
  }
  return std::nullopt;
}

TaskRun::Start Roster::start_of(const Task& task) const {
  const auto held = m_held.find(task.id);
  return {m_plan, task,
          held != m_held.end() && held->second.title == task.title ? std::optional(held->second) : std::nullopt};
}

std::optional<TaskRun::Start> Roster::claim(const std::string& id) {
  const std::optional<std::string> pushed = m_run.claims->take(id);
  if (!pushed) {
    return std::nullopt;
  }
  if (m_run.ledger.file().empty()) {
    m_run.ledger.record(
        {.id = id, .state = TaskState::started, .note = "Taken by the worker " + m_run.claims->worker() + "."});
  }
  const Task* task = read_plan().find(id);
  if (task == nullptr || std::ranges::count(m_plan->open(m_standing), task) == 0) {
    m_run.claims->release(id);
    return std::nullopt;
  }
  TaskRun::Start picked = start_of(*task);
  picked.pushed = *pushed;
  return picked;
}

void Roster::take_back(const std::string& task, bool was_rough, const TaskRun::Result& result) {
  m_standing.running.erase(task);
  if (result.held) {
    m_held[task] = *result.held;
    m_standing.set_aside.insert(task);
  } else if (!result.halt) {
    m_held.erase(task);
    (was_rough ? m_refined : m_landed).insert(task);
  }
  if (m_run.claims != nullptr) {
    give_up_claim(task, result);
  }
}

void Roster::give_up_claim(const std::string& task, const TaskRun::Result& result) {
  const std::optional<TaskHeld>& held = result.held;
  const bool is_failure = held && held->hold != Hold::interrupted;
  if (held && m_run.ledger.file().empty() && (is_failure || (result.halt && !result.is_pushed))) {
    try {
      m_run.ledger.record({.id = task,
                           .state = TaskState::open,
                           .note = fmt::format("Put down ({}): {}.", word_for(held->hold), held->reason),
                           .failed = is_failure});
    } catch (const Error& error) {
      m_run.journal.warn(error.what());
    }
  }
  if (result.is_pushed && m_run.ledger.file().empty()) {
    m_run.claims->let_expire(task);
  } else {
    m_run.claims->release(task);
  }
}

void Roster::retry(const std::string& task) {
  if (m_standing.set_aside.erase(task) > 0) {
    m_run.journal.record(TaskRequeued{task});
  }
}

bool Roster::has_finished_backlog() { return read_plan().open().empty() && !m_landed.empty(); }

bool Roster::has_tasks_left() const {
  return m_plan && std::ranges::any_of(m_plan->open(m_standing), [&](const Task* task) {
           return !m_landed.contains(task->id);
         });
}

// A service lists a task that has failed as optional, so it need not be among those left.
bool Roster::has_failures() const {
  return std::ranges::any_of(m_standing.set_aside, [&](const std::string& id) {
    const Task* task = m_plan ? m_plan->find(id) : nullptr;
    return m_held.contains(id) && m_held.at(id).hold != Hold::interrupted && !m_run.options.passed_over.contains(id)
           && task != nullptr && (task->is_open() || task->state == TaskState::optional);
  });
}

}  // namespace ralph
