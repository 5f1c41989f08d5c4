// Committing an attempt's work, with the repository's hooks.
#pragma once

#include "run/workspace.hpp"

namespace ralph {

// Where git looks for the hooks of this workspace.
fs::path hooks_folder(const Workspace& workspace);

// Whether the hook is a file of the workspace, which an agent could change.
bool is_editable_hook(const Workspace& workspace, const char* name);

// Commits what is staged with the repository's hooks. Returns the commit, which the workspace then holds, or why not.
std::variant<std::string, Failure> commit_staged(const Run& run, Workspace& workspace, const std::string& task,
                                                 const std::string& message);

}  // namespace ralph
