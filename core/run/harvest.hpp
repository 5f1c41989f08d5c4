// Turning what an agent left in a workspace into a commit.
#pragma once

#include "run/workspace.hpp"

namespace ralph {

struct Harvest {
  std::vector<Change> changes{};  // Against the base, without bookkeeping or litter.
  std::vector<Refusal> refusals{};
  Bookkeeping::Findings findings{};
  std::string trouble{};  // Why something could not be staged.
  bool folded_with_conflicts = false;
};

// Stages all that has changed since `base`, the agent's own commits included, and puts HEAD back on the slot's
// branch at `base`. If the agent moved the home branch, that is moved back.
Harvest harvest(Workspace& workspace, const std::string& base);

// The staged files that gained conflict markers.
Strings files_with_markers(const Git& git, const std::string& base);

// Where git looks for the hooks of this workspace.
fs::path hooks_folder(const Workspace& workspace);

// Whether the hook is a file of the workspace, which an agent could change.
bool is_editable_hook(const Workspace& workspace, const char* name);

// Commits what is staged with the repository's hooks. Returns the commit, which the workspace then holds, or why not.
std::variant<std::string, Failure> commit_staged(const Run& run, Workspace& workspace, const std::string& task,
                                                 const std::string& message);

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
