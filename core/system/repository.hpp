#pragma once

#include <memory>
#include <mutex>

#include "system/git.hpp"

struct git_repository;

namespace ralph {

struct Commit {
  std::string id;
  std::string tree;
  std::string parent;  // The first one.
  std::string message;
};

// What can be read of one checkout without its index or its files. Frequent reads go through libgit2, which saves
// a process each; where that cannot open the repository, git answers. Any thread may call it.
class Repository {
public:
  // Throws if `folder` is not in a checkout.
  explicit Repository(const fs::path& folder);

  const Git& git() const { return m_git; }
  const fs::path& root() const { return m_git.folder(); }
  const fs::path& git_dir() const { return m_git_dir; }
  const fs::path& common_dir() const { return m_common_dir; }

  // The commit that a full ref name or HEAD points to.
  std::optional<std::string> resolve(const std::string& ref) const;
  std::optional<std::string> tip_of(const std::string& branch) const { return resolve("refs/heads/" + branch); }

  // Empty if HEAD is detached.
  std::string current_branch() const;

  Commit commit(const std::string& id) const;
  bool has_file(const std::string& commit, const std::string& path) const;
  std::optional<std::string> file_at(const std::string& commit, const std::string& path) const;

  // "merge", "rebase", "cherry-pick" or "revert", if one is unfinished. Otherwise empty.
  std::string unfinished_operation() const;

  // Git's settings as they were when first asked for. Section and key names are in lower case.
  const Settings& config() const;
  bool config_is_true(std::string_view key) const;

  // Where a branch is checked out, if anywhere.
  std::optional<fs::path> checkout_of(const std::string& branch) const;

private:
  explicit Repository(const Strings& folders);

  // Null if libgit2 cannot read this repository. The caller holds the mutex.
  git_repository* library() const;

  Git m_git;
  fs::path m_git_dir;
  fs::path m_common_dir;
  mutable std::mutex m_mutex;
  mutable std::optional<std::shared_ptr<git_repository>> m_library;
  mutable std::optional<Settings> m_config;
};

// `before` with the lines that `after` only inserts; lines that it changes or removes stay as they were.
std::string with_insertions_only(std::string_view before, std::string_view after);

}  // namespace ralph
