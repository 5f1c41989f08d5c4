#pragma once

#include "run/task_run.hpp"

namespace ralph {

// Which tasks of a run are running, landed or set aside, and so which may start. Only the loop's thread uses it.
class Roster {
public:
  using Starter = std::function<void(const TaskRun::Start&)>;

  Roster(Run& run, Iterations& iterations, const std::vector<TaskHeld>& held);

  // Reads the backlog for the first time.
  void begin();

  // Starts at most `most` tasks, having claimed them. Returns whether there is anything to wait for.
  bool start_ready_tasks(size_t most, const Starter& start);

  // A task that was started has ended.
  void take_back(const std::string& task, bool was_rough, const TaskRun::Result& result);

  // Lets a task that was put down start again.
  void retry(const std::string& task);

  size_t running() const { return m_standing.running.size(); }
  bool has_ready_task() const { return m_plan->next(m_standing) != nullptr; }

  // Whether this run has landed the last task of the backlog as it is now.
  bool has_finished_backlog();

  // By the backlog as it was last read.
  bool has_tasks_left() const;
  bool has_failures() const;

private:
  const Plan& read_plan();
  void announce(const Plan& plan);
  void add_tasks_of_others(Standing& standing) const;
  std::optional<TaskRun::Start> pick(Standing& standing);
  std::optional<TaskRun::Start> claim(const std::string& id);
  void give_up_claim(const std::string& task, const TaskRun::Result& result);
  TaskRun::Start start_of(const Task& task) const;

  Run& m_run;
  Iterations& m_iterations;
  Standing m_standing;
  std::map<std::string, TaskHeld> m_held;
  std::shared_ptr<const Plan> m_plan;
  TaskIds m_landed;
  TaskIds m_refined;
};

}  // namespace ralph
