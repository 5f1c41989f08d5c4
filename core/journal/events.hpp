// Everything that happens in a run. These types are the journal's format and the output of `run --json`: fields and
// types may be added, but those that exist keep their names and meaning (docs/events.md).
#pragma once

#include <array>
#include <ralph/engine.hpp>
#include <ralph/source.hpp>
#include <tuple>
#include <variant>

namespace ralph {

constexpr int k_journal_version = 1;

// Lists the members that are stored, which the JSON names as they are named here.
#define RALPH_FIELDS(...)                                        \
  static constexpr std::string_view k_field_names{#__VA_ARGS__}; \
  auto fields() { return std::tie(__VA_ARGS__); }                \
  auto fields() const { return std::tie(__VA_ARGS__); }

// Why a task that was started is still open.
enum class Hold {
  failed,       // Its attempts are used up.
  blocked,      // The agent needs a person.
  interrupted,  // The run ended first.
  conflict,     // Finished, but it conflicts with what has landed.
  waiting,      // Finished and checked, but something of the person's is in the way.
  unconfirmed,  // Pushed, but its CI never appeared or never ended.
};

enum class CheckResult { passed, failed, excused, cancelled };

enum class Ending { finished, nothing_open, incomplete, limit, stopped, interrupted, error, crashed };

// The words for each enumeration, in the order of its values.
constexpr std::array<std::string_view, 6> words_for(Hold /*value*/) {
  return {"failed", "blocked", "interrupted", "conflict", "waiting", "unconfirmed"};
}
constexpr std::array<std::string_view, 4> words_for(CheckResult /*value*/) {
  return {"passed", "failed", "excused", "cancelled"};
}
constexpr std::array<std::string_view, 8> words_for(Ending /*value*/) {
  return {"finished", "nothing_open", "incomplete", "limit", "stopped", "interrupted", "error", "crashed"};
}
constexpr std::array<std::string_view, 5> words_for(TaskState /*value*/) {
  return {"open", "started", "done", "cancelled", "optional"};
}
constexpr std::array<std::string_view, 5> words_for(ToolKind /*value*/) {
  return {"other", "read", "edit", "run", "delegate"};
}
constexpr std::array<std::string_view, 5> words_for(Outcome::Kind /*value*/) {
  return {"finished", "failed", "transient", "limited", "needs_person"};
}

template <class Enumeration>
constexpr std::string_view word_for(Enumeration value) {
  return words_for(value).at(static_cast<size_t>(value));
}

// The tokens of one model, with their price if that is known.
struct Spend {
  std::string model{};
  uint64_t input = 0;
  uint64_t cache_read = 0;
  uint64_t cache_write = 0;
  uint64_t output = 0;
  std::optional<double> cost_usd{};
  RALPH_FIELDS(model, input, cache_read, cache_write, output, cost_usd)
};

struct TaskSummary {
  std::string id{};
  std::string title{};
  TaskState state = TaskState::open;
  Strings depends_on{};
  RALPH_FIELDS(id, title, state, depends_on)
};

// A task was put down, with what a later run needs to take it up again.
struct TaskHeld {
  static constexpr std::string_view k_type = "task_held";
  std::string task{};
  std::string title{};
  Hold hold = Hold::failed;
  std::string reason{};
  std::string target{};
  std::string branch{};   // Where its work is. Empty if there is none.
  std::string failure{};  // What the next attempt is told.
  int attempts = 0;       // Those that failed.
  bool finished = false;  // The work needs no further agent, only checks and landing.
  Strings notes{};
  RALPH_FIELDS(task, title, hold, reason, target, branch, failure, attempts, finished, notes)

  // Another backlog may use the same id.
  bool is_of(std::string_view listed_title, std::string_view on_branch) const {
    return title == listed_title && target == on_branch;
  }
};

struct RunStarted {
  static constexpr std::string_view k_type = "run_started";
  int version = k_journal_version;
  std::string run{};
  int pid = 0;
  std::string folder{};
  std::string source{};
  std::string task_file{};
  std::string target{};
  std::string engine{};
  std::string model{};
  int slots = 1;
  Strings checks{};
  std::vector<TaskHeld> held{};  // Carried over, so that the latest journal is all that a new run has to read.
  Strings only{};                // The tasks that the run is limited to, if it is.
  std::string upstream{};        // The remote's branch, if the target only mirrors it.
  Strings passed_over{};         // Tasks that an earlier batch put down, and that it will not try again.
  RALPH_FIELDS(version, run, pid, folder, source, task_file, target, engine, model, slots, checks, held, only, upstream,
               passed_over)
};

// At the start, and whenever the backlog has changed other than by a landing.
struct BacklogRead {
  static constexpr std::string_view k_type = "backlog_read";
  std::vector<TaskSummary> tasks{};
  RALPH_FIELDS(tasks)
};

struct TaskStarted {
  static constexpr std::string_view k_type = "task_started";
  std::string task{};
  std::string title{};
  int slot = 0;
  std::string folder{};
  RALPH_FIELDS(task, title, slot, folder)
};

// From here until the attempt fails or its work is finished, the workspace holds the only copy of the work.
struct AttemptStarted {
  static constexpr std::string_view k_type = "attempt_started";
  std::string task{};
  int attempt = 0;
  std::string base{};
  RALPH_FIELDS(task, attempt, base)
};

struct AgentStarted {
  static constexpr std::string_view k_type = "agent_started";
  std::string task{};
  std::string role{};
  std::string engine{};
  std::string model{};
  std::string transcript{};  // Relative to the run's folder.
  RALPH_FIELDS(task, role, engine, model, transcript)
};

// Not journalled, since the transcript has it.
struct AgentSaid {
  static constexpr std::string_view k_type = "agent_said";
  std::string task{};
  std::string text{};
  RALPH_FIELDS(task, text)
};

// Of a burst of these the journal gets the first and the last; the transcript has them all.
struct ToolCalled {
  static constexpr std::string_view k_type = "tool_called";
  std::string task{};
  ToolKind kind = ToolKind::other;
  std::string name{};
  std::string subject{};
  RALPH_FIELDS(task, kind, name, subject)
};

struct AgentEnded {
  static constexpr std::string_view k_type = "agent_ended";
  std::string task{};
  std::string role{};
  Outcome::Kind outcome = Outcome::Kind::finished;
  std::string message{};
  double seconds = 0;
  std::vector<Spend> usage{};
  RALPH_FIELDS(task, role, outcome, message, seconds, usage)
};

// The work so far is safe in a commit, and the workspace is about to be used for something else.
struct WorkSaved {
  static constexpr std::string_view k_type = "work_saved";
  std::string task{};
  std::string commit{};
  bool finished = false;
  Strings notes{};
  RALPH_FIELDS(task, commit, finished, notes)
};

struct CheckStarted {
  static constexpr std::string_view k_type = "check_started";
  std::string task{};
  std::string name{};
  std::string command{};
  std::string log{};  // Relative to the run's folder.
  RALPH_FIELDS(task, name, command, log)
};

struct CheckEnded {
  static constexpr std::string_view k_type = "check_ended";
  std::string task{};
  std::string name{};
  CheckResult result = CheckResult::passed;
  double seconds = 0;
  RALPH_FIELDS(task, name, result, seconds)
};

struct AttemptFailed {
  static constexpr std::string_view k_type = "attempt_failed";
  std::string task{};
  int attempt = 0;
  std::string reason{};
  std::string detail{};
  RALPH_FIELDS(task, attempt, reason, detail)
};

// On the disk before the branch moves. `previous` is empty if the branch is new.
struct LandingStarted {
  static constexpr std::string_view k_type = "landing_started";
  std::string task{};
  std::string branch{};
  std::string previous{};
  std::string commit{};
  bool checked = false;      // Some check passed on it.
  bool provisional = false;  // The task is not done merely because the branch has moved.
  std::string ref{};         // The ref that shows whether it has, if that is not the local branch.
  RALPH_FIELDS(task, branch, previous, commit, checked, provisional, ref)
};

struct TaskLanded {
  static constexpr std::string_view k_type = "task_landed";
  std::string task{};
  std::string title{};
  std::string branch{};
  std::string commit{};
  bool checked = false;
  std::string pull_request{};
  RALPH_FIELDS(task, title, branch, commit, checked, pull_request)
};

// A rough task was rewritten as a story. It is still open.
struct TaskRefined {
  static constexpr std::string_view k_type = "task_refined";
  std::string task{};
  RALPH_FIELDS(task)
};

// A person asked for another try at a task that was put down. Its work is held until it starts.
struct TaskRequeued {
  static constexpr std::string_view k_type = "task_requeued";
  std::string task{};
  RALPH_FIELDS(task)
};

// A person took a landed task back. This follows the end of the latest run.
struct TaskUndone {
  static constexpr std::string_view k_type = "task_undone";
  std::string task{};
  std::string commit{};  // The one that had landed it.
  RALPH_FIELDS(task, commit)
};

// A person deleted the work of a task that was put down. This follows the end of the latest run too.
struct WorkDiscarded {
  static constexpr std::string_view k_type = "work_discarded";
  std::string task{};
  std::string branch{};
  RALPH_FIELDS(task, branch)
};

// The rest of the journal is written by a later process, so its times are not the run's.
struct RecoveryStarted {
  static constexpr std::string_view k_type = "recovery_started";
  int pid = 0;
  RALPH_FIELDS(pid)
};

struct WaitStarted {
  static constexpr std::string_view k_type = "wait_started";
  std::string engine{};
  std::string reason{};
  double until = 0;
  std::string fallback{};  // The engine that works meanwhile, if any.
  RALPH_FIELDS(engine, reason, until, fallback)
};

// `state` is "paused", "running" or "stopping".
struct Steered {
  static constexpr std::string_view k_type = "steered";
  std::string state{};
  RALPH_FIELDS(state)
};

struct Notice {
  static constexpr std::string_view k_type = "notice";
  std::string text{};
  bool warning = false;
  RALPH_FIELDS(text, warning)
};

struct RunEnded {
  static constexpr std::string_view k_type = "run_ended";
  Ending ending = Ending::finished;
  std::string reason{};
  int exit_status = 0;
  RALPH_FIELDS(ending, reason, exit_status)
};

using EventBody =
    std::variant<RunStarted, BacklogRead, TaskStarted, AttemptStarted, AgentStarted, AgentSaid, ToolCalled, AgentEnded,
                 WorkSaved, CheckStarted, CheckEnded, AttemptFailed, LandingStarted, TaskLanded, TaskRefined, TaskHeld,
                 TaskRequeued, TaskUndone, WorkDiscarded, RecoveryStarted, WaitStarted, Steered, Notice, RunEnded>;

struct Event {
  double time = 0;  // Seconds since the epoch.
  EventBody body;

  std::string_view type() const {
    return std::visit([](const auto& event) { return event.k_type; }, body);
  }
};

// Every type's name.
Strings event_types();

// One line, without the newline.
std::string to_json(const Event& event);

// Nothing for a line that is torn or of an unknown type.
std::optional<Event> event_from_json(std::string_view line);

// The names in a RALPH_FIELDS list.
template <class Record>
constexpr auto field_names() {
  std::array<std::string_view, std::tuple_size_v<decltype(std::declval<Record&>().fields())>> names;
  std::string_view rest = Record::k_field_names;
  for (std::string_view& name : names) {
    name = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(name.size() + 2, rest.size()));
  }
  return names;
}

// Calls visit(name, member) for each field.
template <class Record, class Visit>
void for_each_field(Record& record, Visit visit) {
  static constexpr auto k_names = field_names<std::remove_const_t<Record>>();
  size_t index = 0;
  std::apply([&](auto&... members) { (visit(k_names[index++], members), ...); }, record.fields());
}

}  // namespace ralph
