#pragma once

#include "system/files.hpp"

namespace ralph {

// Writes Claude Code's slash commands into .claude/commands. Files that exist are left alone. Returns the new ones,
// relative to the project.
Strings install_slash_commands(const fs::path& project);

}  // namespace ralph
