#pragma once

#include "run/checks.hpp"
#include "run/landing.hpp"

namespace ralph {

// Takes one task's committed work through the queue and the checks, lands it, and sees the landing confirmed.
class Delivery {
public:
  using Papers = Landing::Papers;

  // A task without an id is a chore: it lands without a tick.
  Delivery(Run& run, Workspace& workspace, const Backlog& backlog, const Task& task);

  // Those that apply to what the workspace holds now.
  std::vector<Check> checks() const { return checks_of(m_task); }

  // Checks the work on its own base, outside the queue. If it passes and nothing lands first, that stands.
  std::optional<Failure> precheck(const std::string& work);

  // Nothing if it has landed. `work` is a commit on a landed one. A conflict is a failure with that hold.
  std::optional<Failure> deliver(const std::string& work, const Papers& papers);

  // The rest of `deliver`, for a commit whose worker died after pushing it.
  std::optional<Failure> take_over(const std::string& commit, const Papers& papers);

  bool is_in_doubt() const { return m_landing.is_in_doubt(); }

  // The work is on the shared branch, though the task is not recorded as done.
  bool is_pushed() const { return m_is_pushed; }

private:
  std::vector<Check> checks_of(const Task& task) const;
  std::optional<Failure> land(const std::string& work, const Papers& papers);
  Arrival queue_once(const std::string& work, const Papers& papers);
  std::optional<Failure> confirm(const Papers& papers);
  void revert(const std::string& reason);
  std::string summary(const Papers& papers) const;
  bool is_empty(const std::string& commit) const;

  Run& m_run;
  Workspace& m_workspace;
  const Backlog& m_backlog;
  const Task& m_task;
  Landing m_landing;
  MergeQueue m_own_queue;
  CheckReport m_report;  // Of the commit that was last checked in full.
  bool m_is_pushed = false;
};

}  // namespace ralph
