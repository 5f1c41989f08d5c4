#pragma once

#include "run/checks.hpp"
#include "run/destination.hpp"

namespace ralph {

// Takes one task's committed work through the queue and the checks, and lands it.
class Delivery {
public:
  // What the landing records beside the work.
  struct Papers {
    int64_t started_at = 0;
    Strings notes{};
    std::string held_branch{};  // To be deleted.
  };

  // A task without an id is a chore: it lands without a tick.
  Delivery(Run& run, Workspace& workspace, const Backlog& backlog, const Task& task);

  // Those that apply to what the workspace holds now.
  std::vector<Check> checks() const;

  // Checks the work on its own base, outside the queue. If it passes and nothing lands first, that stands.
  std::optional<Failure> precheck(const std::string& work);

  // Nothing if it has landed. `work` is a commit on a landed one. A conflict is a failure with that hold.
  std::optional<Failure> deliver(const std::string& work, const Papers& papers);

  // The branch may have moved, and only recovery can tell.
  bool is_landing() const { return m_is_landing; }

private:
  Arrival queue_once(const std::string& work, const Papers& papers);
  Arrival land(const Commit& candidate, const Papers& papers);
  bool stands_on(const Commit& candidate, const std::string& tip) const;
  std::string seal(const Commit& candidate, const std::string& tip, const std::vector<Edit>& edits);
  bool is_empty(const std::string& commit) const;

  Run& m_run;
  Workspace& m_workspace;
  const Backlog& m_backlog;
  const Task& m_task;
  MergeQueue m_own_queue;
  CheckReport m_report;  // Of the commit that was last checked in full.
  bool m_is_landing = false;
};

}  // namespace ralph
