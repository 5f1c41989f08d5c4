#pragma once

#include "run/destination.hpp"

namespace ralph {

// Makes a checked commit the one that lands, moves the branch to it, and records the task's new state.
class Landing {
public:
  // What is recorded beside the work.
  struct Papers {
    int64_t started_at = 0;
    Strings notes{};
    std::string held_branch{};  // To be deleted.
    bool reverts = false;       // The work takes the task's earlier landing back.
  };

  // A task without an id is a chore, and has no state.
  Landing(Run& run, Workspace& workspace, const Task& task) : m_run(run), m_workspace(workspace), m_task(task) {}

  // Whether the two differ in nothing but the runner's records.
  bool stands_on(const Commit& candidate, const std::string& tip) const;

  // The workspace holds `candidate`, which was checked.
  Arrival move_branch(const Commit& candidate, bool checked, const Papers& papers);

  // In place of `move_branch`, for a commit that another worker pushed.
  void take_over(const std::string& commit);

  const LandingStarted& started() const { return m_started; }

  // The task is ticked in the commit, so nothing can hold it open but a revert.
  bool is_ticked() const;

  // The branch may have moved, and if the run ends now only recovery can tell.
  bool is_in_doubt() const { return m_is_in_doubt; }

  // Records whatever the commit does not hold.
  void conclude(const Papers& papers, const std::string& note, const std::string& pull_request);

private:
  StateChange done(const Papers& papers) const;
  std::vector<Edit> edits_in_commit(const Papers& papers) const;
  bool is_in_commit(const fs::path& file) const;
  std::string seal(const Commit& candidate, const std::string& tip, const std::vector<Edit>& edits);

  Run& m_run;
  Workspace& m_workspace;
  const Task& m_task;
  LandingStarted m_started;
  bool m_is_in_doubt = false;
};

}  // namespace ralph
