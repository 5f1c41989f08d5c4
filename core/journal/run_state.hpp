// What the events of a run add up to. Recovery and every view read this one model.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <unordered_map>

#include "journal/events.hpp"

namespace ralph {

struct Totals {
  uint64_t input = 0;
  uint64_t cache_read = 0;
  uint64_t cache_write = 0;
  uint64_t output = 0;
  double priced_usd = 0;
  int priced = 0;    // Usage records with a price.
  int unpriced = 0;  // Those without, and agent runs that finished without any.
  double agent_seconds = 0;

  void add(const Spend& spend);
  void add(const AgentEnded& run);
  uint64_t tokens() const { return input + cache_read + cache_write + output; }

  // Nothing unless everything had a price.
  std::optional<double> cost_usd() const { return unpriced == 0 ? std::optional(priced_usd) : std::nullopt; }
};

// One agent run or check.
struct Step {
  bool is_check = false;
  std::string name;  // The role, or the check's name.
  std::string what;  // The engine and model, or the command.
  std::string log;
  int attempt = 0;
  int slot = 0;
  double started = 0;
  double ended = 0;       // 0 while it runs.
  std::string result{};   // The word for its outcome.
  std::string failure{};  // Why the attempt failed, if it did so after this step.
  double priced_usd = 0;
};

struct TaskRecord {
  std::string id{};
  std::string title{};
  TaskState state = TaskState::open;
  Strings depends_on{};
  bool listed = false;  // It is in the backlog as last read.
  size_t revision = 0;  // That of the state when an event last concerned it.

  bool running = false;
  int slot = 0;
  std::string folder{};
  double started = 0;  // 0 if this run has not touched it.
  double ended = 0;
  double waited_before = 0;  // The run's time in waits when it started.
  int attempt = 0;
  int failed_attempts = 0;
  std::vector<Step> steps{};
  std::vector<ToolCalled> tools{};  // The last few calls of the agent that is running, with relative paths.
  std::string base{};               // The commit that the latest attempt started from.
  Totals totals{};

  std::string unsaved_since{};  // The base of an attempt whose work is only in the workspace.
  std::optional<WorkSaved> saved{};
  std::optional<AttemptFailed> failure{};
  std::optional<LandingStarted> landing{};  // Begun, and not known to be complete.
  std::optional<TaskLanded> landed{};
  std::optional<TaskHeld> held{};  // By this run or an earlier one.
  bool requeued = false;           // Though it is held, it will start again.
  bool undone = false;

  bool is_open() const { return listed && (state == TaskState::open || state == TaskState::started); }
};

class RunState {
public:
  void apply(const Event& event);

  // How many events it has taken.
  size_t revision() const { return m_revision; }

  const RunStarted& run() const { return m_run; }
  double started() const { return m_started; }
  double last_event() const { return m_last_event; }
  const std::optional<RunEnded>& ended() const { return m_ended; }
  const std::string& steering() const { return m_steering; }
  const std::optional<WaitStarted>& wait() const { return m_wait; }

  // In the order in which they were first seen. Records never move.
  const std::deque<TaskRecord>& tasks() const { return m_tasks; }
  const TaskRecord* find(const std::string& id) const;

  // By slot.
  std::vector<const TaskRecord*> running() const;

  // Those that this run or an earlier one has put down, and that have not started again.
  std::vector<const TaskRecord*> put_down() const;

  // Whether the run is one of those that may work on it.
  bool is_in_scope(const TaskRecord& task) const;

  // How many open tasks in scope depend, directly or not, on one that is put down and not requeued.
  size_t stranded() const;

  // How long the task has been running up to the last event, less the waits for a limit.
  double seconds_worked(const TaskRecord& task) const;

  size_t done() const { return m_done; }
  size_t open() const { return m_open; }
  size_t landed() const { return m_landed; }
  double seconds_to_land() const { return m_seconds_to_land; }  // `seconds_worked`, summed over the landed tasks.
  const Totals& totals() const { return m_totals; }
  const std::map<std::string, Totals>& totals_by_model() const { return m_by_model; }

  // The work that is on branches and has not landed, that of other backlogs included.
  std::vector<TaskHeld> held() const;

private:
  TaskRecord& record_of(const std::string& id);

  void on(const RunStarted& event);
  void on(const BacklogRead& event);
  void on(const TaskStarted& event);
  void on(const AttemptStarted& event);
  void on(const AgentStarted& event);
  void on(const AgentSaid& /*event*/) {}
  void on(const ToolCalled& event);
  void on(const AgentEnded& event);
  void on(const WorkSaved& event);
  void on(const CheckStarted& event);
  void on(const CheckEnded& event);
  void on(const AttemptFailed& event);
  void on(const LandingStarted& event);
  void on(const TaskLanded& event);
  void on(const TaskRefined& event);
  void on(const TaskHeld& event);
  void on(const TaskRequeued& event);
  void on(const TaskUndone& event);
  void on(const WorkDiscarded& event);
  void on(const RecoveryStarted& /*event*/) {}
  void on(const WaitStarted& event);
  void on(const Steered& event) { m_steering = event.state; }
  void on(const Notice& /*event*/) {}
  void on(const RunEnded& event) { m_ended = event; }
  void end_wait();
  double seconds_waited() const;
  size_t count_stranded() const;
  void end_step(const std::string& id, std::string_view result);
  TaskRecord& end_task(const std::string& id);
  std::vector<const TaskRecord*> records(const std::set<size_t>& indexes) const;

  size_t m_revision = 0;
  RunStarted m_run;
  double m_started = 0;
  double m_last_event = 0;
  std::optional<RunEnded> m_ended;
  std::string m_steering = "running";
  bool m_clock_has_stopped = false;
  std::optional<WaitStarted> m_wait;
  double m_wait_started = 0;
  double m_earlier_waits = 0;
  std::deque<TaskRecord> m_tasks;
  std::unordered_map<std::string, size_t> m_index;
  std::set<size_t> m_running;
  std::set<size_t> m_put_down;
  mutable std::optional<size_t> m_stranded;  // Forgotten when it may have changed.
  size_t m_done = 0;
  size_t m_open = 0;
  size_t m_landed = 0;
  double m_seconds_to_land = 0;
  Totals m_totals;
  std::map<std::string, Totals> m_by_model;
};

}  // namespace ralph
