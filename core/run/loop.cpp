#include "run/loop.hpp"

#include <algorithm>

#include "run/claims.hpp"
#include "run/placement.hpp"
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
      m_roster(run, m_iterations, held),
      m_deadline(deadline_after(run.options.max_time)),
      m_slots(run.options.slots) {}

RunEnded Loop::run() {
  guarded([&] {
    m_roster.begin();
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
    if (m_roster.running() == 0) {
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

// Returns whether there is anything to wait for.
bool Loop::fill_slots() {
  const size_t free = m_slots.size() - m_roster.running();
  return free == 0 || m_roster.start_ready_tasks(free, [&](const TaskRun::Start& picked) { start(picked); });
}

void Loop::start(const TaskRun::Start& start) {
  const size_t slot =
      std::ranges::find_if(m_slots, [](const Slot& each) { return !each.worker.joinable(); }) - m_slots.begin();
  Workspace& workspace = workspace_of(slot);
  m_slots[slot].worker = std::jthread([this, slot, &workspace, start] {
    post(Report{slot, start.task.id, start.task.is_rough, TaskRun(m_run, workspace, m_iterations, start).run()});
  });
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
  const bool has_free_slot = m_roster.running() < m_slots.size() && !m_halt && !m_paused;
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
  const TaskRun::Result& result = report.result;
  if (result.halt) {
    halt(*result.halt);
  } else if (!result.held) {
    m_failures_in_a_row = 0;
  } else if (result.held->hold == Hold::failed) {
    ++m_failures_in_a_row;
  }
  m_roster.take_back(report.task, report.was_rough, result);
  if (m_failures_in_a_row >= k_most_failures_in_a_row && m_roster.has_ready_task()) {
    halt({Ending::incomplete, fmt::format("{} tasks failed in a row", m_failures_in_a_row)});
  }
}

void Loop::take(const Order& order) {
  switch (order.kind) {
  case Order::Kind::pause:
  case Order::Kind::resume:
    if (!m_halt) {
      m_paused = order.kind == Order::Kind::pause;
      m_run.journal.record(Steered{m_paused ? "paused" : "running"});
    }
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
    m_roster.retry(order.task);
    m_failures_in_a_row = 0;
    break;
  }
}

void Loop::run_last_steps() {
  Workspace* workspace = nullptr;
  if (!m_halt) {
    guarded([&] { workspace = m_roster.has_finished_backlog() ? &workspace_of(0) : nullptr; });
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
  const Ending cause = m_halt ? m_halt->ending() : Ending::incomplete;
  const std::string reason = m_halt ? m_halt->what() : "";
  if (cause == Ending::error) {
    return {cause, reason, 1};
  }
  const bool any_failed = m_roster.has_failures();
  if (!m_roster.has_tasks_left() && !any_failed) {
    return cause == Ending::stopped || cause == Ending::interrupted ? RunEnded{cause, reason, 0}
                                                                    : RunEnded{Ending::finished, "", 0};
  }
  return {cause, reason, cause == Ending::interrupted ? 130 : cause == Ending::incomplete || any_failed ? 1 : 3};
}

}  // namespace ralph
