// Getting the person's checkout ready for a run.
#pragma once

#include "cli/app.hpp"
#include "run/ledger.hpp"

namespace ralph {

// Throws, with the fix, unless the checkout is on a branch with commits, has nothing unfinished, and can commit.
void require_usable(const Repository& repository);

// The branch that the options or the backlog ask for, or else the current one.
std::string wanted_branch(App& app, const Backlog& backlog);

// Creates the branch if it is new.
void switch_to(App& app, const std::string& branch);

// The folder that --feature gives a run. Nothing if there is no feature, or it is to run where it is.
std::optional<fs::path> feature_folder(App& app);

// Creates that worktree, with the task file and settings as they are here.
void create_feature_worktree(App& app, const Ledger& ledger, const fs::path& folder);

}  // namespace ralph
