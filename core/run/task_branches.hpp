#pragma once

#include "run/destination.hpp"

namespace ralph {

// Each task lands on a branch of its own, which starts from the base and the branches of the tasks that it builds on.
// Ticks go to the checkout's task file alone: in the branches, neighbouring ones would conflict.
class TaskBranches : public Destination {
public:
  // `base` is a full ref name.
  TaskBranches(const Repository& repository, std::string base);

  std::optional<Failure> begin(Run& run, Workspace& workspace, const Plan& plan, const Task& task) override;
  std::string tip(const Task& task) const override;
  void address(const Task& task, LandingStarted& landing) override;
  Arrival advance(Run& run, Workspace& workspace, const LandingStarted& landing,
                  const std::vector<Edit>& edits) override;

protected:
  void mark(const std::string& branch, const Task& task) const;

  // Those of the tasks that have one.
  Strings branches_of(const std::vector<const Task*>& tasks) const;

private:
  const Repository& m_repository;
  std::string m_base;
  mutable std::mutex m_mutex;
  std::map<std::string, std::string> m_starts;  // By task.
};

}  // namespace ralph
