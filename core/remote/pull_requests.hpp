#pragma once

#include "remote/ci.hpp"
#include "remote/remote.hpp"
#include "run/task_branches.hpp"

namespace ralph {

// Each task lands on a branch of its own, which is pushed and proposed. The branches start from the remote's base, so
// nothing unpushed of the person's is published, and they only ever gain commits.
class PullRequests final : public TaskBranches {
public:
  struct Options {
    bool draft = false;
    bool merge_when_green = false;
    CiOptions ci{};
  };

  PullRequests(const Repository& repository, Remote& remote, Forge& forge, Options options);

  std::optional<Failure> begin(Run& run, Workspace& workspace, const Plan& plan, const Task& task) override;
  void address(const Task& task, LandingStarted& landing) override;
  Arrival advance(Run& run, Workspace& workspace, const LandingStarted& landing,
                  const std::vector<Edit>& edits) override;
  bool confirms() const override { return true; }
  Confirmation confirm(Run& run, const Task& task, const LandingStarted& landing, const std::string& summary) override;

private:
  // The task's branch, and its tip on the remote if it is there.
  std::pair<std::string, std::optional<std::string>> branch_for(const Task& task);

  const Repository& m_repository;
  Remote& m_remote;
  Forge& m_forge;
  Options m_options;
};

}  // namespace ralph
