#pragma once

#include "run/delivery.hpp"
#include "run/harvest.hpp"
#include "run/iterations.hpp"

namespace ralph {

// One task's life in one workspace: agent, commit, delivery, and again while attempts remain.
class TaskRun {
public:
  struct Result {
    std::optional<TaskHeld> held;  // Nothing if it landed or was refined.
    bool is_pushed = false;        // Though it was put down, its work is on the shared branch.
    std::optional<Halt> halt;      // Why the run cannot go on.
  };

  struct Start {
    std::shared_ptr<const Plan> plan;
    const Task& task;
    std::optional<TaskHeld> earlier{};  // How it was last put down.
    std::string pushed{};               // The commit that a worker had pushed for it before it died.

    bool needs_iteration() const { return !task.is_rough && pushed.empty() && !(earlier && earlier->finished); }
  };

  // If the start needs an iteration, the caller has taken it.
  TaskRun(Run& run, Workspace& workspace, Iterations& iterations, const Start& start);

  // However it ends, the work has landed or is on a branch; or else the workspace is left for recovery.
  Result run() noexcept;

private:
  std::optional<Failure> pursue();
  void take_up_earlier_work();
  std::optional<Failure> attempt();
  std::optional<Failure> implement();
  std::optional<Failure> deliver();
  std::optional<Failure> resolve_conflicts();
  std::optional<Failure> pass_gates(const Harvest& found, const std::string& claim);
  std::optional<Failure> commit(const Harvest& found);
  Strings check_out(const std::string& work);
  Reply ask(const std::string& role, const std::string& situation);
  std::string situation(const Strings& conflicts) const;
  void save_work(bool finished);
  TaskHeld put_down(const Failure& failure);

  Run& m_run;
  Workspace& m_workspace;
  Iterations& m_iterations;
  std::shared_ptr<const Plan> m_plan;
  const Task& m_task;
  Delivery m_delivery;
  TaskHeld m_state;  // What would be recorded if it were put down now.
  int64_t m_started_at;
  bool m_has_iteration;
  std::string m_pushed;
  std::string m_base;         // The landed commit that the workspace was last reset to.
  std::string m_work;         // The latest commit of the work, on a landed commit.
  bool m_is_unsaved = false;  // The workspace holds work that `m_work` does not.
  bool m_starts_over = false;
  bool m_may_have_markers = false;
};

// Throws if `pattern` has a variable other than id and title.
std::string commit_subject(const std::string& pattern, const Task& task);

// What a later attempt is told about a failure.
std::string account_of(const std::string& reason, const std::string& detail);

}  // namespace ralph
