#include "cli/planning/scratch_copy.hpp"

#include <cstdlib>

namespace ralph {
namespace {

void copy_unignored_files(const fs::path& from, const fs::path& to) {
  for (const std::string& name : Git(from).paths({"ls-files", "--cached", "--others", "--exclude-standard", "-z"})) {
    const fs::file_status status = fs::symlink_status(from / name);
    if (fs::is_directory(status) && fs::exists(from / name / ".git")) {
      copy_unignored_files(from / name, to / name);
    } else if (fs::is_regular_file(status) || fs::is_symlink(status)) {
      fs::create_directories((to / name).parent_path());
      // A file with a conflict is listed more than once.
      fs::copy(from / name, to / name, fs::copy_options::copy_symlinks | fs::copy_options::skip_existing);
    }
  }
}

}  // namespace

ScratchCopy::ScratchCopy() {
  std::string pattern = fs::canonical(fs::temp_directory_path()) / "ralph-plan-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    fail_with_errno("create " + pattern);
  }
  m_folder = pattern;
}

// It delegates so that the destructor runs if the copying throws.
ScratchCopy::ScratchCopy(const Repository& original) : ScratchCopy() {
  m_root = m_folder / original.root().filename();
  original.git()({"clone", "--quiet", "--shared", "--no-checkout", "--origin", "origin", original.root(), m_root});
  // Cloning a linked worktree overlooks that its repository is shallow.
  if (const fs::path shallow = original.common_dir() / "shallow"; fs::exists(shallow)) {
    fs::copy(shallow, m_root / ".git", fs::copy_options::skip_existing);
  }
  const Git git(m_root);
  git({"remote", "remove", "origin"});
  git({"reset", "--quiet"});
  copy_unignored_files(original.root(), m_root);
}

ScratchCopy::~ScratchCopy() {
  std::error_code left_for_the_system;
  fs::remove_all(m_folder, left_for_the_system);
}

std::optional<std::string> ScratchCopy::read(const std::string& name) const {
  return fs::is_regular_file(fs::symlink_status(m_root / name)) ? read_file(m_root / name) : std::nullopt;
}

}  // namespace ralph
