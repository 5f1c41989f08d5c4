#include "cli/views/progress.hpp"

#include <algorithm>

#include "system/text.hpp"

namespace ralph {
namespace {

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
  std::vector<double> free_at;
  for (const TaskRecord* task : state.running()) {
    free_at.push_back(std::max(task->started + usual, state.last_event()));
  }
  const size_t slots = std::max<size_t>({free_at.size(), static_cast<size_t>(std::clamp(state.run().slots, 1, 1024))});
  free_at.resize(slots, state.last_event());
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
    return is_live ? TaskStatus{"running", "●", Tone::cyan} : status_of_held(Hold::interrupted);
  }
  if (task.landed && !task.is_open()) {
    return task.landed->checked ? TaskStatus{"landed", "✓", Tone::good} : TaskStatus{"unchecked", "✓", Tone::warning};
  }
  if (task.undone) {
    return {"undone", "↺", Tone::warning};
  }
  if (task.held && (task.is_open() || task.started > 0) && task.state != TaskState::done
      && !(task.requeued && is_live)) {
    return status_of_held(task.held->hold);
  }
  if (!task.is_open()) {
    return {word_for(task.state), task.state == TaskState::done ? "✓" : "-", Tone::faint};
  }
  return awaited_by(task, state).empty() ? TaskStatus{"queued", "○"} : TaskStatus{"behind", "·", Tone::faint};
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

Progress progress_of(const RunState& state) {
  Progress progress{state.done(), state.done() + state.open(), state.running().size()};
  size_t taken = progress.running;
  for (const TaskRecord* task : state.put_down()) {
    taken += task->is_open() && !task->requeued ? 1 : 0;
    progress.needs_person += status_of(*task, state, true).needs_person ? 1 : 0;
  }
  const size_t open = open_tasks_in_scope(state);
  progress.queued = open - std::min(open, taken);
  if (state.landed() > 0 && state.steering() == "running" && progress.running + progress.queued > 0) {
    progress.ends = expected_end(state, progress.queued);
  }
  return progress;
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
