#pragma once

#include "run/destination.hpp"

namespace ralph {

// Tasks land one after another on the branch that the checkout is on.
class TargetBranch final : public Destination {
public:
  TargetBranch(const Repository& repository, const Ledger& ledger, std::string branch);

  void verify(const Run& run) const override;
  std::string tip(const Task& task) const override;
  MergeQueue* queue() override { return &m_queue; }
  Strings files_in_commit() const override { return m_files_in_commit; }
  void address(const Task& task, LandingStarted& landing) override;
  Arrival advance(Run& run, Workspace& workspace, const LandingStarted& landing,
                  const std::vector<Edit>& edits) override;

private:
  Arrival fast_forward_over_edits(const LandingStarted& landing, const std::vector<Edit>& edits) const;

  const Repository& m_repository;
  const Ledger& m_ledger;
  std::string m_branch;
  Strings m_files_in_commit;
  MergeQueue m_queue;
};

}  // namespace ralph
