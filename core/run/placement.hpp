// Where agents work: in the checkout, or in worktrees.
#pragma once

#include "run/run.hpp"

namespace ralph {

// Where a checkout's reusable worktrees are, outside the repository.
fs::path worktree_pool(const Repository& repository);

// Uncommitted files in the checkout that are the person's: all but the runner's own.
Strings persons_changes(const Repository& repository, const Ledger& ledger);

struct Placement {
  bool in_checkout = false;
  Strings empty_folders{};  // The person's, which git knows nothing of.
};

// Whether agents work in the checkout itself. Throws if they must and it has such files. With a journal, says which.
Placement place_work(const RunOptions& options, const Repository& repository, const Ledger& ledger, Journal* journal);

}  // namespace ralph
