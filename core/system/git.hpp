#pragma once

#include "system/process.hpp"

namespace ralph {

// One path in a raw diff.
struct Change {
  std::string path;
  char status = 'M';  // A, D, M, T or U.
  std::string mode{};
  std::string object{};
};

// Runs the git program in one folder: durably, without hooks, and never waiting on a terminal.
class Git {
public:
  explicit Git(fs::path folder, Strings environment = {});

  const fs::path& folder() const { return m_folder; }

  // Waits a little for a lock that another git holds.
  Completed attempt(const Strings& arguments, std::string_view input = {}) const;

  // Its output, without the final newline. Throws if it fails.
  std::string operator()(const Strings& arguments, std::string_view input = {}) const;

  // For output that is separated by NULs.
  Strings paths(const Strings& arguments, std::string_view input = {}) const;

  // Runs a command on paths that are taken literally, however many they are. With none it does nothing.
  void on_paths(const Strings& arguments, const Strings& paths) const;

  // For diff-index and diff-tree.
  std::vector<Change> changes(const std::string& command, const Strings& arguments) const;

  // Files that differ from HEAD or are untracked, and are not ignored.
  Strings uncommitted() const;

  Strings unmerged() const { return paths({"diff", "--name-only", "--diff-filter=U", "-z"}); }

  bool ignores(const std::string& path) const { return attempt({"check-ignore", "--quiet", "--", path}).ok(); }

  // Moves the current branch and its files. It fails rather than touch anything uncommitted or ignored.
  Completed fast_forward(const std::string& branch, const std::string& commit) const;

  bool is_ancestor(const std::string& commit, const std::string& of) const;

  // The command with the repository's hooks on, for the caller to confine and run.
  Program with_hooks(const Strings& arguments) const;
  Program without_hooks(const Strings& arguments) const;

private:
  fs::path m_folder;
  Strings m_environment;
};

// For options such as -z --stdin.
std::string nul_separated(const Strings& paths);

// Removes the locks that a killed git left among `candidates`, unless some git is still at work in `folder`.
void remove_stale_locks(const std::vector<fs::path>& candidates, const fs::path& folder);

// What the reflog says of the runner's own commands.
constexpr const char* k_runner_reflog_action = "ralph";

}  // namespace ralph
