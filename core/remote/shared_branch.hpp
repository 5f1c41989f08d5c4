#pragma once

#include "remote/ci.hpp"
#include "remote/ref_claims.hpp"
#include "run/destination.hpp"

namespace ralph {

// Tasks land by a push to a branch that other workers push to as well. The run's checkout is a private mirror of that
// branch, which is where the task file is read; so nothing of the person's can be published.
class SharedBranch final : public Destination {
public:
  // Without a forge no CI is awaited.
  SharedBranch(const Repository& mirror, const Ledger& ledger, Remote& remote, RefClaims& claims, Forge* forge,
               CiOptions ci);

  void verify(const Run& run) const override;
  std::string tip(const Task& task) const override;
  MergeQueue* queue() override { return &m_queue; }
  Strings files_in_commit() const override { return m_files_in_commit; }
  void address(const Task& task, LandingStarted& landing) override;
  Arrival advance(Run& run, Workspace& workspace, const LandingStarted& landing,
                  const std::vector<Edit>& edits) override;
  bool confirms() const override { return m_forge != nullptr || m_ledger.file().empty(); }
  Confirmation confirm(Run& run, const Task& task, const LandingStarted& landing, const std::string& summary) override;

private:
  void follow_remote() const;

  const Repository& m_mirror;
  const Ledger& m_ledger;
  Remote& m_remote;
  RefClaims& m_claims;
  Forge* m_forge;
  CiOptions m_ci;
  Strings m_files_in_commit;
  MergeQueue m_queue;
};

}  // namespace ralph
