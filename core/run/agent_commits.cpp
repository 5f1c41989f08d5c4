#include "run/agent_commits.hpp"

#include <algorithm>

#include "run/shelf.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// The tips of the branches that the agent committed to, as far as HEAD's reflog tells.
Strings branches_committed_to(const Git& git) {
  const Completed reflog = git.attempt({"reflog", "show", "-n", "1000", "--format=%H %gs", "HEAD", "--"});
  const std::string tips = git({"for-each-ref", "--format=%(objectname)", "refs/heads"});
  Strings found;
  for (const std::string_view entry : split(reflog.output, '\n')) {
    const std::string_view commit = entry.substr(0, entry.find(' '));
    const std::string_view action = entry.substr(std::min(commit.size() + 1, entry.size()));
    if (action.starts_with(k_runner_reflog_action)) {
      break;
    }
    // A commit is logged as "ACTION: subject", a checkout without the colon, and a reset with these words.
    const bool is_commit =
        action.starts_with(k_agent_reflog_action + std::string(": ")) && !action.ends_with("updating HEAD");
    if (is_commit && tips.find(commit) != std::string::npos) {
      found.insert(found.begin(), std::string(commit));
    }
  }
  return found;
}

// Where the home branch should be. Empty if that is not known, or it is not the agent who can have moved it.
std::string rightful_home_tip(const Workspace& workspace) {
  const Repository& checkout = workspace.ground().repository;
  const std::string& home = workspace.ground().home_branch;
  if (workspace.is_checkout()) {
    const bool is_elsewhere = checkout.tip_of(home) != workspace.home_tip()
                              && checkout.checkout_of(home).value_or(workspace.folder()) != workspace.folder();
    return is_elsewhere ? "" : workspace.home_tip();
  }
  // Landings and the person's commits are made in the checkout, and so its HEAD's reflog has them.
  const bool is_suspect = workspace.head_was_used() && checkout.current_branch() == home;
  return is_suspect
             ? std::string(trim(checkout.git().attempt({"reflog", "show", "-1", "--format=%H", "HEAD", "--"}).output))
             : "";
}

// The tip of the home branch, if the agent moved it. That is undone.
std::optional<std::string> reclaim_home_branch(Workspace& workspace) {
  const std::string& home = workspace.ground().home_branch;
  const auto lock = workspace.is_checkout() || workspace.head_was_used() ? workspace.ground().ledger.hold()
                                                                         : std::unique_lock<std::recursive_mutex>();
  std::optional<std::string> tip = workspace.repository().tip_of(home);
  const std::string rightful = rightful_home_tip(workspace);
  if (rightful.empty() || tip == rightful
      || (!workspace.is_checkout() && !contains(branches_committed_to(workspace.git()), tip.value_or("")))) {
    return std::nullopt;
  }
  if (tip) {
    save_to_reflog(workspace.git(), *tip, "commits made on " + home + " during an attempt");
  }
  workspace.git()({"update-ref", "-m", k_runner_reflog_action, "refs/heads/" + home, rightful});
  workspace.ground().journal.warn(fmt::format(
      "{} moved during the attempt. It has been moved back, and the commits are part of the attempt.", home));
  return tip;
}

// The files stand on a commit from before the base, so as they are they would undo work that has landed.
// Returns whether moving them onto the base met conflicts.
bool move_onto_base(Workspace& workspace, const std::string& base, const std::string& head) {
  const Git& git = workspace.git();
  const Completed fork = git.attempt({"merge-base", base, head});
  if (!fork.ok() || trim(fork.output) == base) {
    return false;
  }
  // After an amend or a soft reset the files never left the base, and so most of what it brought is still there.
  std::set<std::string> differing;
  for (const Change& change : git.changes("diff-index", {"--cached", std::string(trim(fork.output))})) {
    differing.insert(change.path);
  }
  const std::vector<Change> brought = git.changes("diff-tree", {std::string(trim(fork.output)), base});
  if (2 * std::ranges::count_if(brought, [&](const Change& change) { return !differing.contains(change.path); })
      <= std::ssize(brought)) {
    return false;
  }
  const std::string work = squash(git, std::string(trim(fork.output)), git({"write-tree"}), "The agent's files");
  save_to_reflog(git, work, "files that an agent left on an older commit");
  git({"read-tree", "--reset", "-u", base});
  const bool conflicted = !workspace.apply(work).empty();
  git({"add", "--all", "--sparse"});
  return conflicted;
}

}  // namespace

bool fold_in_commits(Workspace& workspace, const std::string& base) {
  const Git& git = workspace.git();
  const Repository& repository = workspace.repository();
  const std::string head = repository.resolve("HEAD").value_or(base);
  const bool is_in_place = repository.current_branch() == workspace.branch();
  Strings strays = workspace.head_was_used() ? branches_committed_to(git) : Strings();
  strays.push_back(repository.tip_of(workspace.branch()).value_or(base));
  if (const std::optional<std::string> home_tip = reclaim_home_branch(workspace)) {
    strays.push_back(*home_tip);
  }
  if (!is_in_place || head != base) {
    git({"update-ref", "-m", k_runner_reflog_action, "refs/heads/" + workspace.branch(), base});
    git({"symbolic-ref", "-m", k_runner_reflog_action, "HEAD", "refs/heads/" + workspace.branch()});
  }
  Strings included{head, base};
  bool conflicted = head != base && move_onto_base(workspace, base, head);
  for (const std::string& stray : strays) {
    const auto includes_it = [&](const std::string& tip) { return tip == stray || git.is_ancestor(stray, tip); };
    if (!contains(included, stray) && std::ranges::none_of(included, includes_it)) {
      Strings find_fork{"merge-base", stray};
      find_fork.insert(find_fork.end(), included.begin(), included.end());
      conflicted |= !workspace.apply(squash(git, git(find_fork), stray, "The agent's commits")).empty();
      git({"add", "--all", "--sparse"});
      included.push_back(stray);
    }
  }
  return conflicted;
}

}  // namespace ralph
