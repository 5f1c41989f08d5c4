#include "run/loop.hpp"

#include <algorithm>

#include "run/claims.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr int k_most_failures_in_a_row = 3;

// How soon a free slot notices a task that a person has added.
constexpr Seconds k_reread_interval(1);

}  // namespace

Loop::Loop(Run& run, std::stop_source stop, const std::vector<TaskHeld>& held)
    : m_run(run),
      m_stop(std::move(stop)),
      m_iterations(run.options.max_iterations),
      m_deadline(deadline_after(run.options.max_time)),
      m_standing{.set_aside = run.options.passed_over, .only = run.options.only, .parallel = run.options.slots > 1},
      m_slots(run.options.slots) {
  const std::shared_ptr<const Plan> plan = run.ledger.plan();
  for (const TaskHeld& task : held) {
    if (const Task* listed = plan->find(task.task);
        listed && listed->title == task.title && task.target == run.home_branch) {
      m_held[task.task] = task;
    }
  }
}

RunEnded Loop::run() {
  guarded([&] {
    reopen_stale_tasks();
    for (const std::unique_ptr<Policy>& policy : m_run.policies) {
      policy->before_run(m_run);
    }
  });
  work();
  run_last_steps();
  guarded([&] { close_workspaces(); });
  take_messages();
  RunEnded ended = ending();
  try {
    m_run.journal.record(ended);
  } catch (const Error&) {
    // The disk is full, which `ended` already says. The next run treats this one as a crash.
  }
  return ended;
}

void Loop::guarded(const std::function<void()>& step) {
  try {
    step();
  } catch (const Halt& cause) {
    halt(cause);
  } catch (const std::exception& error) {
    halt({Ending::error, error.what()});
  }
}

void Loop::halt(const Halt& cause) {
  const bool is_graver =
      m_halt && cause.ending() == Ending::error && m_halt->ending() != Ending::error && !m_stop.stop_requested();
  if (!m_halt || is_graver) {
    m_halt = cause;
  }
  // After a limit or a request to stop, the tasks that are running may still finish.
  if (cause.ending() == Ending::error || cause.ending() == Ending::interrupted) {
    m_stop.request_stop();
  }
}

void Loop::work() {
  while (true) {
    bool has_more = m_paused;
    if (!m_halt && !m_paused) {
      guarded([&] { has_more = fill_slots(); });
    }
    if (m_standing.running.empty()) {
      if (m_halt || !has_more) {
        return;
      }
      if (m_paused) {
        guarded([&] { close_workspaces(); });
      }
    }
    await_messages();
  }
}

// With the lock on the checkout, a task that is marked as in progress can only be left over.
void Loop::reopen_stale_tasks() {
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

std::shared_ptr<const Plan> Loop::read_plan() {
  m_run.destination.verify(m_run);
  std::shared_ptr<const Plan> plan = m_run.ledger.plan_patiently(m_run.stop);
  if (plan != m_plan) {
    announce(*plan);
    m_plan = plan;
    m_iterations.allow_for(plan->open(m_standing).size() + m_landed.size());
  }
  return plan;
}

void Loop::announce(const Plan& plan) {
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

// Returns whether there is anything to wait for.
bool Loop::fill_slots() {
  if (m_standing.running.size() == m_slots.size()) {
    return true;
  }
  Standing standing = m_standing;
  if (m_run.ledger.file().empty()) {  // A service's list can lag behind a write.
    standing.set_aside.insert(m_landed.begin(), m_landed.end());
  }
  if (m_run.claims != nullptr) {
    TaskIds others = m_run.claims->held_by_others(*m_plan);
    standing.running.merge(others);
  }
  read_plan();
  for (size_t slot = 0; slot < m_slots.size(); ++slot) {
    if (!m_slots[slot].worker.joinable()) {
      const std::optional<TaskRun::Start> picked = pick(standing);
      if (!picked) {
        break;
      }
      start(slot, *picked);
    }
  }
  return std::ranges::any_of(m_plan->open(standing), [&](const Task* task) {
    return standing.running.contains(task->id) && !standing.set_aside.contains(task->id);
  });
}

// `standing` also counts the tasks of other workers as running.
std::optional<TaskRun::Start> Loop::pick(Standing& standing) {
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
    TaskIds others = m_run.claims->held_by_others(*m_plan);
    standing.running.merge(others);
    read_plan();
  }
  return std::nullopt;
}

TaskRun::Start Loop::start_of(const Task& task) const {
  const auto held = m_held.find(task.id);
  return {m_plan, task,
          held != m_held.end() && held->second.title == task.title ? std::optional(held->second) : std::nullopt};
}

std::optional<TaskRun::Start> Loop::claim(const std::string& id) {
  const std::optional<std::string> pushed = m_run.claims->take(id);
  if (!pushed) {
    return std::nullopt;
  }
  if (m_run.ledger.file().empty()) {
    m_run.ledger.record(
        {.id = id, .state = TaskState::started, .note = "Taken by the worker " + m_run.claims->worker() + "."});
  }
  const Task* task = read_plan()->find(id);
  if (task == nullptr || std::ranges::count(m_plan->open(m_standing), task) == 0) {
    m_run.claims->release(id);
    return std::nullopt;
  }
  TaskRun::Start picked = start_of(*task);
  picked.pushed = *pushed;
  return picked;
}

void Loop::give_up_claim(const Report& report) {
  const std::optional<TaskHeld>& held = report.result.held;
  const bool is_failure = held && held->hold != Hold::interrupted;
  if (held && m_run.ledger.file().empty() && (is_failure || (report.result.halt && !report.result.is_pushed))) {
    try {
      m_run.ledger.record({.id = report.task,
                           .state = TaskState::open,
                           .note = fmt::format("Put down ({}): {}.", word_for(held->hold), held->reason),
                           .failed = is_failure});
    } catch (const Error& error) {
      m_run.journal.warn(error.what());
    }
  }
  if (report.result.is_pushed && m_run.ledger.file().empty()) {
    m_run.claims->let_expire(report.task);
  } else {
    m_run.claims->release(report.task);
  }
}

void Loop::start(size_t slot, const TaskRun::Start& start) {
  Workspace& workspace = workspace_of(slot);
  m_slots[slot].worker = std::jthread([this, slot, &workspace, start] {
    post(Report{slot, start.task.id, start.task.is_rough, TaskRun(m_run, workspace, m_iterations, start).run()});
  });
  m_standing.running.insert(start.task.id);
}

Workspace& Loop::workspace_of(size_t slot) {
  std::unique_ptr<Workspace>& workspace = m_slots[slot].workspace;
  if (!workspace) {
    const int number = static_cast<int>(slot) + 1;
    const Placement place = place_work(m_run.options, m_run.repository, m_run.ledger, &m_run.journal);
    const fs::path folder =
        place.in_checkout ? m_run.repository.root() : worktree_pool(m_run.repository) / std::to_string(number);
    workspace = std::make_unique<Workspace>(m_run, number, folder, place.empty_folders);
  }
  return *workspace;
}

void Loop::close_workspaces() {
  for (Slot& slot : m_slots) {
    if (const std::unique_ptr<Workspace> workspace = std::move(slot.workspace)) {
      workspace->close();
    }
  }
}

void Loop::steer(Order order) {
  const bool is_urgent = order.kind == Order::Kind::interrupt;
  post(std::move(order));
  if (is_urgent) {
    m_stop.request_stop();
  }
}

void Loop::post(Message message) {
  const std::lock_guard lock(m_mutex);
  m_messages.push_back(std::move(message));
  m_posted.notify_one();
}

void Loop::await_messages() {
  const bool has_free_slot = m_standing.running.size() < m_slots.size() && !m_halt && !m_paused;
  const Seconds reread = m_run.claims == nullptr ? k_reread_interval : m_run.claims->poll_interval();
  std::unique_lock lock(m_mutex);
  m_posted.wait_until(lock, std::min(m_deadline, deadline_after(has_free_slot ? reread : Seconds(3600))),
                      [&] { return !m_messages.empty(); });
  lock.unlock();
  take_messages();
  if (now() >= m_deadline) {
    m_deadline = k_never;
    halt({Ending::limit, fmt::format("it ran for {} (--max-time)", duration_text(m_run.options.max_time.count()))});
    m_stop.request_stop();
  }
}

void Loop::take_messages() {
  std::unique_lock lock(m_mutex);
  std::deque<Message> messages = std::exchange(m_messages, {});
  lock.unlock();
  for (Message& message : messages) {
    guarded([&] { std::visit([&](auto& content) { take(content); }, message); });
  }
}

void Loop::take(Report& report) {
  m_slots[report.slot].worker.join();
  m_standing.running.erase(report.task);
  const auto& [held, is_pushed, cause] = report.result;
  if (held) {
    m_held[report.task] = *held;
    m_standing.set_aside.insert(report.task);
    m_failures_in_a_row += held->hold == Hold::failed ? 1 : 0;
  } else if (!cause) {
    m_held.erase(report.task);
    (report.was_rough ? m_refined : m_landed).insert(report.task);
    m_failures_in_a_row = 0;
  }
  if (cause) {
    halt(*cause);
  } else if (m_failures_in_a_row >= k_most_failures_in_a_row && m_plan->next(m_standing) != nullptr) {
    halt({Ending::incomplete, fmt::format("{} tasks failed in a row", m_failures_in_a_row)});
  }
  if (m_run.claims != nullptr) {
    give_up_claim(report);
  }
}

void Loop::take(const Order& order) {
  switch (order.kind) {
  case Order::Kind::pause:
  case Order::Kind::resume:
    m_paused = order.kind == Order::Kind::pause;
    m_run.journal.record(Steered{m_paused ? "paused" : "running"});
    break;
  case Order::Kind::stop:
    halt({Ending::stopped, "it was asked to stop"});
    m_run.agents.stop_waiting();
    m_run.journal.record(Steered{"stopping"});
    break;
  case Order::Kind::interrupt:
    m_halt = Halt(Ending::interrupted, "it was interrupted");
    break;
  case Order::Kind::retry:
    m_standing.set_aside.erase(order.task);
    m_failures_in_a_row = 0;
    break;
  }
}

void Loop::run_last_steps() {
  Workspace* workspace = nullptr;
  if (!m_halt) {
    guarded([&] { workspace = read_plan()->open().empty() && !m_landed.empty() ? &workspace_of(0) : nullptr; });
  }
  for (const std::unique_ptr<Policy>& policy : m_run.policies) {
    try {
      policy->after_run(m_run, workspace);
    } catch (const std::exception& error) {
      m_run.journal.show(Notice{error.what(), true});
    }
  }
}

RunEnded Loop::ending() const {
  std::vector<const Task*> left = m_plan ? m_plan->open(m_standing) : std::vector<const Task*>();
  std::erase_if(left, [&](const Task* task) { return m_landed.contains(task->id); });
  const Ending cause = m_halt ? m_halt->ending() : Ending::incomplete;
  const std::string reason = m_halt ? m_halt->what() : "";
  if (cause == Ending::error) {
    return {cause, reason, 1};
  }
  // A service lists a task that has failed as optional, so it need not be among those left.
  const bool any_failed = std::ranges::any_of(m_standing.set_aside, [&](const std::string& id) {
    const Task* task = m_plan ? m_plan->find(id) : nullptr;
    return m_held.contains(id) && m_held.at(id).hold != Hold::interrupted && !m_run.options.passed_over.contains(id)
           && task != nullptr && (task->is_open() || task->state == TaskState::optional);
  });
  if (left.empty() && !any_failed) {
    return cause == Ending::stopped || cause == Ending::interrupted ? RunEnded{cause, reason, 0}
                                                                    : RunEnded{Ending::finished, "", 0};
  }
  return {cause, reason, cause == Ending::interrupted ? 130 : cause == Ending::incomplete || any_failed ? 1 : 3};
}

}  // namespace ralph
