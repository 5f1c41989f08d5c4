#pragma once

#include "run/policy.hpp"

namespace ralph {

// Keeps secrets, dependency folders, huge files and changes to protected paths out of commits.
class CommitGuards final : public Policy {
public:
  // Both are globs. `allowed` paths are exempt from everything but `protected_paths`.
  explicit CommitGuards(Strings protected_paths = {}, Strings allowed = {});

  std::vector<Refusal> screen(const Git& workspace, const std::vector<Change>& changes) const override;

private:
  Strings m_protected;
  Strings m_allowed;
};

// As in .gitignore: without a slash the pattern matches at any depth, and a folder matches all that is in it.
bool matches_glob(const std::string& path, std::string pattern);
bool matches_any(const std::string& path, const Strings& patterns);

}  // namespace ralph
