#include "run/placement.hpp"

#include "system/environment.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// What `git status` does not show and a reset would destroy.
struct Overlooked {
  Strings edits;  // To files that git was told to assume unchanged.
  Strings empty_folders;
};

void add_folders(const fs::path& top, Strings& folders) {
  std::error_code unreadable;
  folders.push_back(top);
  for (fs::recursive_directory_iterator entry(top, fs::directory_options::skip_permission_denied, unreadable);
       entry != fs::end(entry); entry.increment(unreadable)) {
    if (fs::is_directory(entry->symlink_status(unreadable))) {
      folders.push_back(entry->path());
    }
  }
}

Overlooked overlooked_in(const Git& git) {
  Overlooked found;
  // "? PATH", or "TAG MODE OBJECT STAGE\tPATH".
  for (const std::string& entry :
       git.paths({"ls-files", "-v", "--stage", "--others", "--directory", "--exclude-standard", "-z"})) {
    if (entry.starts_with("? ") && entry.ends_with('/')) {
      add_folders(git.folder() / entry.substr(2), found.empty_folders);
    } else if (entry.starts_with("h ")) {
      const std::string path = entry.substr(entry.find('\t') + 1);
      if (trim(git.attempt({"hash-object", "--", path}).output) != split(entry, ' ').at(2)) {
        found.edits.push_back(path);
      }
    }
  }
  return found;
}

}  // namespace

fs::path worktree_pool(const Repository& repository) {
  const fs::path& root = repository.root();
  const fs::path state = expand_path("$XDG_STATE_HOME").value_or(fs::temp_directory_path());
  return fs::weakly_canonical(state / "ralph/worktrees")
         / fmt::format("{}-{}", slug_of(root.filename().string()), short_hash(root.string()));
}

Strings persons_changes(const Repository& repository, const Ledger& ledger) {
  Strings files = repository.git().uncommitted();
  std::erase_if(files, [&](const std::string& file) { return ledger.owns(file); });
  return files;
}

Placement place_work(const RunOptions& options, const Repository& repository, const Ledger& ledger, Journal* journal) {
  if (options.slots > 1 || options.isolation == Isolation::always) {
    return {};
  }
  const Overlooked overlooked = overlooked_in(repository.git());
  Strings changes = joined({repository.git().uncommitted(), overlooked.edits});
  std::erase_if(changes, [&](const std::string& file) { return ledger.owns(file); });
  if (!changes.empty() && options.isolation == Isolation::never) {
    fail(
        "the checkout has uncommitted changes ({}), which an agent could damage. Commit them, or leave out "
        "--no-worktree.",
        some_of(changes));
  }
  if (journal != nullptr) {
    journal->note(changes.empty() ? "Working in this checkout: whatever changes here during an attempt counts as the "
                                    "agent's. To go on working beside it, use --worktree."
                                  : fmt::format("Working in a worktree, since you have uncommitted changes ({}).",
                                                some_of(changes, 3)));
  }
  return changes.empty() ? Placement{true, overlooked.empty_folders} : Placement();
}

}  // namespace ralph
