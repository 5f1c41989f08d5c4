#include "cli/views/progress.hpp"

#include <algorithm>
#include <cmath>

#include "system/clock.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr TaskStatus k_running{"running", "●", Tone::cyan};

TaskStatus status_of_held(Hold hold) {
  return hold == Hold::interrupted ? TaskStatus{word_for(hold), "‖", Tone::warning}
         : hold == Hold::failed    ? TaskStatus{word_for(hold), "✗", Tone::bad, true}
                                   : TaskStatus{word_for(hold), "!", Tone::bad, true};
}

size_t open_tasks_in_scope(const RunState& state) {
  return state.run().only.empty() ? state.open() : std::ranges::count_if(state.run().only, [&](const std::string& id) {
    const TaskRecord* task = state.find(id);
    return task != nullptr && task->is_open();
  });
}

// Deals the queue out to the slots, as if every task took as long as those that have landed did on average.
double expected_end(const RunState& state, size_t queued) {
  const double usual = state.seconds_to_land() / static_cast<double>(state.landed());
  const std::optional<WaitStarted> wait = wait_at(state, state.last_event());
  const double goes_on = wait && wait->fallback.empty() ? wait->until : state.last_event();
  std::vector<double> free_at;
  for (const TaskRecord* task : state.running()) {
    free_at.push_back(goes_on + std::max(usual - state.seconds_worked(*task), 0.0));
  }
  const size_t slots = std::max<size_t>({free_at.size(), static_cast<size_t>(std::clamp(state.run().slots, 1, 1024))});
  free_at.resize(slots, goes_on);
  std::ranges::sort(free_at);
  if (queued == 0) {
    return free_at.back();
  }
  const size_t rounds = (queued + slots - 1) / slots;
  return free_at[(queued - 1) % slots] + usual * static_cast<double>(rounds);
}

}  // namespace

TaskStatus status_of(const TaskRecord& task, const RunState& state, bool is_live) {
  if (task.running) {
    return is_live ? k_running : status_of_held(Hold::interrupted);
  }
  if (task.landed && !task.is_open()) {
    return task.landed->checked ? TaskStatus{"landed", "✓", Tone::good} : TaskStatus{"unchecked", "✓", Tone::warning};
  }
  if (task.undone) {
    return {"undone", "↺", Tone::warning};
  }
  if (const TaskHeld* held = hold_of(task, is_live)) {
    return status_of_held(held->hold);
  }
  if (!task.is_open()) {
    return {word_for(task.state), task.state == TaskState::done ? "✓" : "-", Tone::faint};
  }
  return awaited_by(task, state).empty() ? TaskStatus{"queued", "○"} : TaskStatus{"behind", "·", Tone::faint};
}

const TaskHeld* hold_of(const TaskRecord& task, bool is_live) {
  const bool stands = task.held && !task.running && !(task.requeued && is_live) && task.state != TaskState::done;
  return stands && (task.is_open() || task.started > 0) ? &*task.held : nullptr;
}

bool has_failed(const Step& step) { return !step.failure.empty() || step.result == word_for(CheckResult::failed); }

TaskStatus status_of(const Step& step, const TaskRecord& task, bool is_live) {
  if (step.ended == 0) {
    return task.running && is_live ? k_running : status_of_held(Hold::interrupted);
  }
  const bool has_finished = step.result == word_for(Outcome::Kind::finished);
  if (has_failed(step)) {
    return {has_finished ? word_for(Outcome::Kind::failed) : std::string_view(step.result), "✗", Tone::bad};
  }
  return has_finished || step.result == word_for(CheckResult::passed) ? TaskStatus{step.result, "✓", Tone::good}
                                                                      : TaskStatus{step.result, "!", Tone::warning};
}

Strings awaited_by(const TaskRecord& task, const RunState& state) {
  Strings awaited;
  std::ranges::copy_if(task.depends_on, std::back_inserter(awaited), [&](const std::string& id) {
    const TaskRecord* other = state.find(id);
    return other != nullptr && other->is_open();
  });
  return awaited;
}

double seconds_of(const TaskRecord& task, double now) {
  return task.started == 0 ? 0 : std::max((task.running ? now : task.ended) - task.started, 0.0);
}

std::string next_step(const TaskHeld& task) {
  const std::string id = shell_quoted({one_line(task.task)});
  const std::string work = task.branch.empty() ? "" : fmt::format("Its work is on {}. ", task.branch);
  switch (task.hold) {
  case Hold::failed:
    return fmt::format("{0}See `ralph logs {1}`, then `ralph retry {1}`.", work, id);
  case Hold::blocked:
    return fmt::format("{}When that is settled: `ralph retry {}`.", work, id);
  case Hold::conflict:
    return work + "Resolve it with `ralph merge`.";
  case Hold::waiting:
    return work + "When that is out of the way, the next run lands it.";
  case Hold::unconfirmed:
    return fmt::format("It is pushed. Look at its CI, then `ralph retry {}`.", id);
  case Hold::interrupted:
    break;
  }
  return work + "The next run continues it.";
}

Progress progress_of(const RunState& state, bool is_live) {
  Progress progress{state.done(), state.done() + state.open(), state.running().size()};
  size_t taken = progress.running + state.stranded();
  for (const TaskRecord* task : state.put_down()) {
    taken += task->is_open() && state.is_in_scope(*task) && hold_of(*task, is_live) != nullptr ? 1 : 0;
    progress.needs_person += status_of(*task, state, is_live).needs_person ? 1 : 0;
  }
  const size_t open = open_tasks_in_scope(state);
  progress.queued = is_live ? open - std::min(open, taken) : 0;
  if (is_live && state.landed() > 0 && state.steering() == "running" && progress.running + progress.queued > 0) {
    progress.ends = expected_end(state, progress.queued);
  }
  return progress;
}

std::string time_left(double ends, double now) {
  return ends < now + 1 ? "soon" : duration_text(std::round(ends - now));
}

std::optional<WaitStarted> wait_at(const RunState& state, double now) {
  return state.wait() && state.wait()->until > now ? state.wait() : std::nullopt;
}

RunVerdict verdict_on(const RunState& state, bool is_live) {
  if (state.run().run.empty()) {
    return {"none", "There has been no run here yet."};
  }
  const std::string counts = fmt::format("{} landed, {} open", count_of(state.landed(), "task"), state.open());
  if (!state.ended() && !is_live) {
    return {"crashed",
            fmt::format("The runner was killed with {} landed and {} open. The next run recovers its work.",
                        count_of(state.landed(), "task"), state.open()),
            Tone::bad};
  }
  if (!state.ended()) {
    const char* doing = state.steering() == "paused"     ? "Paused"
                        : state.steering() == "stopping" ? "Stopping"
                                                         : "Running";
    return {state.steering(), fmt::format("{} as process {}: {}.", doing, state.run().pid, counts), Tone::strong};
  }
  const RunEnded& ended = *state.ended();
  return {std::string(word_for(ended.ending)),
          ended.ending == Ending::finished ? fmt::format("Finished: {}.", counts)
          : ended.reason.empty()           ? fmt::format("Not finished: {}.", counts)
                                           : fmt::format("Stopped with {}: {}", counts, trim(ended.reason)),
          ended.exit_status == 0   ? Tone::good
          : ended.exit_status == 1 ? Tone::bad
                                   : Tone::warning};
}

}  // namespace ralph
