#pragma once

#include <atomic>

#include "run/policy.hpp"

namespace ralph {

// Gives a worktree what the person's checkout has outside git: chosen ignored files, hooks and dependencies.
class WorktreeSetup final : public Policy {
public:
  // Without a command one is detected from the lock files. An empty one does nothing.
  explicit WorktreeSetup(std::optional<std::string> command) : m_command(std::move(command)) {}

  void prepare(Run& run, Workspace& workspace) override;

private:
  void install_dependencies(Run& run, Workspace& workspace, bool must_succeed) const;

  std::optional<std::string> m_command;
  std::atomic<bool> m_has_seen_checkout = false;
};

// The command that installs a project's dependencies, or nothing.
std::string detect_setup(const fs::path& folder);

// What to tell a person whose checkout lacks its Node.js packages. Nothing is installed there unasked.
std::optional<std::string> uninstalled_packages(const fs::path& checkout);

}  // namespace ralph
