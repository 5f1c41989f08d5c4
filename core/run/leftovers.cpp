#include "run/leftovers.hpp"

#include <algorithm>

#include "run/harvest.hpp"
#include "run/placement.hpp"
#include "run/shelf.hpp"
#include "run/trailers.hpp"
#include "system/text.hpp"

namespace ralph {

std::string snapshot(Workspace& workspace, const std::string& base, const std::string& task) {
  const Git& git = workspace.git();
  harvest(workspace, base);
  Strings unstaged =
      git.paths({"ls-files", "--others", "--exclude-standard", "--directory", "--no-empty-directory", "-z"});
  const Ledger& ledger = workspace.ground().ledger;
  std::erase_if(unstaged, [&](const std::string& path) {
    const auto is_inside = [&](const fs::path& record) { return is_within(ledger.name_of(record), path); };
    return ledger.owns(path) || std::ranges::any_of(ledger.records(), is_inside);
  });
  workspace.keep_through_reset(unstaged);
  const std::string tree = git({"write-tree"});
  if (tree == workspace.repository().commit(base).tree) {
    return {};
  }
  return git({"commit-tree", "-p", base, tree},
             task.empty() ? "Files left in a workspace\n" : unfinished_message(task));
}

std::string save_leftovers(Workspace& workspace, std::string base) {
  if (base.empty()) {
    base = workspace.repository().resolve("HEAD").value_or(workspace.ground().repository.resolve("HEAD").value());
  }
  std::string commit = snapshot(workspace, base, "");
  if (!commit.empty()) {
    save_to_reflog(workspace.git(), commit, "files left in " + workspace.folder().string());
  }
  return commit;
}

void restore_tracked_files(Workspace& workspace) {
  const Git& git = workspace.git();
  Strings changed =
      git.paths({"diff", "--name-only", "--no-renames", "--ignore-submodules", "--diff-filter=a", "-z", "HEAD", "--"});
  std::erase_if(changed, [&](const std::string& path) { return workspace.ground().ledger.owns(path); });
  if (const std::string saved = workspace.is_checkout() && !changed.empty() ? git({"stash", "create"}) : "";
      !saved.empty()) {
    save_to_reflog(git, saved, "changes made during a check");
  }
  git.on_paths({"restore", "--staged", "--worktree", "--source=HEAD"}, changed);
}

void discard_leftovers(Workspace& workspace, const std::string& commit) {
  const Repository& repository = workspace.repository();
  workspace.clear_the_way();
  workspace.bookkeeping().enforce();
  const Strings left =
      workspace.is_checkout() ? persons_changes(repository, workspace.ground().ledger) : workspace.git().uncommitted();
  const bool home_moved =
      workspace.is_checkout() && repository.tip_of(workspace.ground().home_branch) != workspace.home_tip();
  if (left.empty() && !home_moved && repository.resolve("HEAD") == commit
      && repository.current_branch() == workspace.branch()) {
    workspace.now_holds(commit);
    return;
  }
  if (const std::string saved = workspace.is_checkout() ? save_leftovers(workspace, commit) : ""; !saved.empty()) {
    workspace.ground().journal.note(fmt::format("Removed what is no part of the work ({}); `git show {}` has it.",
                                                some_of(left, 3), saved.substr(0, 10)));
  }
  workspace.hand_over();
  workspace.reset_to(commit);
}

}  // namespace ralph
