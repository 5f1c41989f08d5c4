// Saving and clearing what a workspace holds that is not about to land.
#pragma once

#include "run/workspace.hpp"

namespace ralph {

// A commit of all that has changed since `base`, without hooks, and without what must stay out of git; that survives
// the next reset. Empty if nothing has changed.
std::string snapshot(Workspace& workspace, const std::string& base, const std::string& task);

// Saves whatever the workspace holds beyond `base`, or else its HEAD, where `git reflog refs/ralph/saved` lists it.
// Returns that commit, if there was anything.
std::string save_leftovers(Workspace& workspace, std::string base = {});

// Undoes changes to tracked files, and leaves new files alone. In a checkout they are saved first.
void restore_tracked_files(Workspace& workspace);

// Returns to `commit` after checks, hooks or a reviewer. In a checkout what they left is saved first, since some of
// it may be the person's.
void discard_leftovers(Workspace& workspace, const std::string& commit);

}  // namespace ralph
