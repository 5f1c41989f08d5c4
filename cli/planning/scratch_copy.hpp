#pragma once

#include "system/repository.hpp"

namespace ralph {

// A temporary repository with a checkout's history and its files as they are now, without the ignored ones. Unlike a
// worktree, it shares no refs with the original and leaves no trace there.
class ScratchCopy {
public:
  explicit ScratchCopy(const Repository& original);
  ScratchCopy(const ScratchCopy&) = delete;
  ~ScratchCopy();

  const fs::path& root() const { return m_root; }

  // Nothing unless it is a plain file.
  std::optional<std::string> read(const std::string& name) const;

private:
  ScratchCopy();

  fs::path m_folder;
  fs::path m_root;
};

}  // namespace ralph
