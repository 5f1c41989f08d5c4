// How tasks and runs stand, in the words that every view uses.
#pragma once

#include "cli/views/terminal.hpp"
#include "journal/run_state.hpp"

namespace ralph {

struct TaskStatus {
  // running, landed, unchecked, undone, a Hold's word, queued, behind (other tasks), done (before this run), or a
  // TaskState's.
  std::string_view word;
  std::string_view symbol;
  Tone tone = Tone::plain;
  bool needs_person = false;
};

// `is_live` says whether the runner is still at work. What it left running when it was killed is interrupted.
TaskStatus status_of(const TaskRecord& task, const RunState& state, bool is_live);

// Why it is put down, unless it is about to be tried again or that no longer matters.
const TaskHeld* hold_of(const TaskRecord& task, bool is_live);

// Whether the step failed, or its attempt did right after it.
bool has_failed(const Step& step);

TaskStatus status_of(const Step& step, const TaskRecord& task, bool is_live);

// The open tasks that it depends on.
Strings awaited_by(const TaskRecord& task, const RunState& state);

// How long this run has worked on it.
double seconds_of(const TaskRecord& task, double now);

// What a person can do about a task that was put down.
std::string next_step(const TaskHeld& task);

struct Progress {
  size_t done = 0;
  size_t total = 0;  // Done and open.
  size_t running = 0;
  size_t queued = 0;  // Those that this run can still get to.
  size_t needs_person = 0;
  std::optional<double> ends{};  // The time at which the queue should be empty. Nothing until a task has landed.
};

// Takes time in proportion to the tasks that are running or put down, not to the backlog.
Progress progress_of(const RunState& state, bool is_live = true);

std::string time_left(double ends, double now);

// The wait for a limit that is in force at that time, if any.
std::optional<WaitStarted> wait_at(const RunState& state, double now);

struct RunVerdict {
  std::string word;      // As `state` in `status --json`.
  std::string headline;  // One or two sentences.
  Tone tone = Tone::plain;
};

RunVerdict verdict_on(const RunState& state, bool is_live);

}  // namespace ralph
