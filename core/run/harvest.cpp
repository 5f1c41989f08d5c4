#include "run/harvest.hpp"

#include <algorithm>

#include "run/shelf.hpp"
#include "system/environment.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr std::array<const char*, 4> k_commit_hooks{"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"};

Strings refused_paths(const std::vector<Refusal>& refusals, Refusal::Kind kind) {
  Strings paths;
  for (const Refusal& refusal : refusals) {
    if (refusal.kind == kind) {
      paths.push_back(refusal.path);
    }
  }
  return paths;
}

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

// Returns whether any of them conflicted with the files.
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

void screen(const Workspace& workspace, Harvest& result) {
  for (const Change& change : result.changes) {
    if (change.status == 'A' && workspace.is_checkout() && workspace.is_the_persons(change.path)) {
      result.refusals.push_back(
          {change.path,
           "is the user's own, and was ignored before this work: leave it, and restore its entry in .gitignore",
           Refusal::Kind::withheld});
    }
  }
  for (const std::unique_ptr<Policy>& policy : workspace.ground().policies) {
    std::ranges::move(policy->screen(workspace.git(), result.changes), std::back_inserter(result.refusals));
  }
  const Strings litter = refused_paths(result.refusals, Refusal::Kind::litter);
  workspace.git().on_paths({"rm", "--sparse", "--force", "--quiet"}, litter);
  std::erase_if(result.changes, [&](const Change& change) { return contains(litter, change.path); });
  // Unstaged, these stop being a problem once they are ignored.
  const Strings withheld = refused_paths(result.refusals, Refusal::Kind::withheld);
  workspace.git().on_paths({"rm", "--sparse", "-r", "--cached", "--force", "--quiet", "--ignore-unmatch"}, withheld);
  std::erase_if(result.changes, [&](const Change& change) {
    return std::ranges::any_of(withheld, [&](const std::string& path) { return is_within(change.path, path); });
  });
  std::erase_if(result.refusals, [&](const Refusal& refusal) {
    return refusal.kind == Refusal::Kind::litter
           || (refusal.kind == Refusal::Kind::withheld && workspace.git().ignores(refusal.path));
  });
}

bool has_commit_hooks(const Workspace& workspace) {
  const auto is_present = [&](const char* hook) { return fs::exists(hooks_folder(workspace) / hook); };
  const auto is_hook_setting = [](const Setting& entry) { return entry.key.starts_with("hook."); };
  return std::ranges::any_of(k_commit_hooks, is_present)
         || std::ranges::any_of(workspace.ground().repository.config().entries, is_hook_setting);
}

// Hooks that an agent can edit are confined as it is. Others are the person's own, but may not push unchecked work.
Program commit_with_hooks(Workspace& workspace, const Strings& arguments) {
  Site site = workspace.site();
  if (std::ranges::none_of(k_commit_hooks, [&](const char* hook) { return is_editable_hook(workspace, hook); })) {
    site.sandbox.reset();
  }
  const Program commit = workspace.git().with_hooks(arguments);
  return site.program(commit.argv, commit.environment);
}

}  // namespace

fs::path hooks_folder(const Workspace& workspace) {
  const Repository& repository = workspace.ground().repository;
  const std::string configured = repository.config().get("core.hookspath");
  return configured.empty() ? repository.common_dir() / "hooks"
                            : workspace.folder() / expand_path(configured).value_or("");
}

bool is_editable_hook(const Workspace& workspace, const char* name) {
  const fs::path hook = fs::weakly_canonical(hooks_folder(workspace) / name);
  return fs::exists(hook) && is_within(hook, workspace.folder())
         && !is_within(hook, workspace.repository().common_dir());
}

Harvest harvest(Workspace& workspace, const std::string& base) {
  const Git& git = workspace.git();
  Harvest result;
  workspace.clear_the_way();
  workspace.now_holds_more();
  if (const Completed added = git.attempt({"add", "--all", "--sparse", "--ignore-errors"}); !added.ok()) {
    require_disk_space(workspace.repository().common_dir());
    result.trouble = trim(tail_of(added.errors, 2000));
  }
  result.folded_with_conflicts = fold_in_commits(workspace, base);
  result.findings = workspace.bookkeeping().enforce();
  Strings bookkeeping;
  for (Change& change : git.changes("diff-index", {"--cached", base})) {
    if (workspace.ground().ledger.owns(change.path)) {
      bookkeeping.push_back(change.path);
    } else {
      result.changes.push_back(std::move(change));
    }
  }
  git.on_paths({"reset", "--quiet", base}, bookkeeping);
  screen(workspace, result);
  if (fs::exists(workspace.folder() / ".gitmodules")) {
    Strings unstaged = git.paths({"diff", "--name-only", "-z", "--ignore-submodules=none"});
    std::erase_if(unstaged, [&](const std::string& path) { return workspace.ground().ledger.owns(path); });
    for (const std::string& path : unstaged) {
      result.refusals.push_back(
          {path, "is a submodule with uncommitted changes, which cannot land with this repository"});
    }
  }
  return result;
}

Strings files_with_markers(const Git& git, const std::string& base) {
  const std::string patch =
      git({"-c", "core.quotePath=false", "diff-index", "--cached", "-p", "-U0", "-G^(<{7}|>{7})( |$)", base, "--"});
  Strings files;
  std::string file;
  for (const std::string_view line : split(patch, '\n')) {
    if (line.starts_with("+++ ")) {
      file = trim(line.substr(line.find('/') + 1));
    } else if ((line.starts_with("+<<<<<<<") || line.starts_with("+>>>>>>>")) && !contains(files, file)) {
      files.push_back(file);
    }
  }
  return files;
}

std::variant<std::string, Failure> commit_staged(const Run& run, Workspace& workspace, const std::string& task,
                                                 const std::string& message) {
  // The commit that lands is signed. This one is only its draft.
  const Strings arguments{"commit", "--quiet", "--no-gpg-sign", "--allow-empty", "--cleanup=whitespace", "--file=-"};
  if (!has_commit_hooks(workspace)) {
    workspace.git()(arguments, message);
    std::string commit = workspace.repository().resolve("HEAD").value();
    workspace.now_holds(commit);
    return commit;
  }
  Program program = commit_with_hooks(workspace, arguments);
  program.input = message;
  const fs::path log = run.journal.folder() / (run.journal.name_log(task, "hooks") + ".log");
  const Completed completed = run_logged(program, log, run.options.check_timeout, run.stop);
  if (run.stop.stop_requested()) {
    throw Halt::interrupted();
  }
  if (!completed.ok()) {
    return Failure{fmt::format("the commit hooks {}{}", completed.timed_out ? "ran out of time" : "rejected it",
                               workspace.site().denial_hint(completed.output)),
                   fenced(tail_of(completed.output, 2500))};
  }
  std::string commit = workspace.repository().resolve("HEAD").value();
  discard_leftovers(workspace, commit);
  return commit;
}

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
