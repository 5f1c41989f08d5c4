#include "run/target_branch.hpp"

#include <algorithm>

#include "run/shelf.hpp"
#include "run/workspace.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// As after a power cut in the middle of a landing.
bool already_has(const Git& git, const Change& change) {
  const bool exists = fs::exists(fs::symlink_status(git.folder() / change.path));
  return change.status == 'D' ? !exists
                              : exists && trim(git.attempt({"hash-object", "--", change.path}).output) == change.object;
}

}  // namespace

TargetBranch::TargetBranch(const Repository& repository, const Ledger& ledger, std::string branch)
    : m_repository(repository),
      m_ledger(ledger),
      m_branch(std::move(branch)),
      m_files_in_commit(ledger.committed_files(repository)) {}

void TargetBranch::verify(const Run& run) const {
  // On another branch the checkout has another task file. A rebase or pull is soon over.
  for (const Instant deadline = deadline_after(Seconds(30));;) {
    const std::string current = m_repository.current_branch();
    if (current == m_branch || current.starts_with(k_slot_branches)) {
      return;
    }
    if (!sleep_for(Seconds(0.25), run.stop)) {
      throw Halt::interrupted();
    }
    if (now() >= deadline) {
      throw Halt(Ending::error, fmt::format("the checkout has left the branch {0}. Run `git switch {0}` and the same "
                                            "command again; --feature gives a run a folder of its own.",
                                            m_branch));
    }
  }
}

std::string TargetBranch::tip(const Task& /*task*/) const {
  const std::optional<std::string> commit = m_repository.tip_of(m_branch);
  if (!commit) {
    fail("the branch {} no longer exists", m_branch);
  }
  return *commit;
}

void TargetBranch::address(const Task& /*task*/, LandingStarted& landing) {
  landing.branch = m_branch;
  landing.previous = m_repository.commit(landing.commit).parent;
}

Arrival TargetBranch::advance(Run& /*run*/, Workspace& workspace, const LandingStarted& landing,
                              const std::vector<Edit>& edits) {
  if (workspace.is_checkout()) {
    if (m_repository.checkout_of(m_branch)) {
      return Failure::final(Hold::waiting, fmt::format("{} has been checked out in another worktree", m_branch));
    }
    workspace.git()(
        {"update-ref", "-m", k_runner_reflog_action, "refs/heads/" + m_branch, landing.commit, landing.previous});
    if (!workspace.holds(landing.commit)) {  // It has the same tree.
      workspace.git()({"update-ref", "-m", k_runner_reflog_action, "HEAD", landing.commit});
      workspace.now_holds(landing.commit);
    }
    workspace.set_home_tip(landing.commit);
    return {};
  }
  if (m_repository.current_branch() != m_branch) {
    return Overtaken();
  }
  return m_repository.git().fast_forward(m_branch, landing.commit).ok() ? Arrival()
                                                                        : fast_forward_over_edits(landing, edits);
}

// Git refuses to overwrite an uncommitted file, but accepts one that is staged as it will be.
Arrival TargetBranch::fast_forward_over_edits(const LandingStarted& landing, const std::vector<Edit>& edits) const {
  const Git& git = m_repository.git();
  const auto was_edited = [](const Edit& edit) { return read_file(edit.file) != edit.before; };
  if (m_repository.tip_of(m_branch) != landing.previous || std::ranges::any_of(edits, was_edited)) {
    return Overtaken();
  }
  const Strings uncommitted = git.uncommitted();
  const std::set<std::string> is_uncommitted(uncommitted.begin(), uncommitted.end());
  Strings staged;
  Strings in_the_way;
  for (const Change& change : git.changes("diff-tree", {landing.previous, landing.commit})) {
    if (is_uncommitted.contains(change.path)) {
      (m_ledger.is_record(change.path) || already_has(git, change) ? staged : in_the_way).push_back(change.path);
    }
  }
  if (!in_the_way.empty()) {
    return Failure::final(Hold::waiting, "it would overwrite your uncommitted changes to " + some_of(in_the_way));
  }
  std::vector<Edit> written;
  std::ranges::copy_if(edits, std::back_inserter(written),
                       [&](const Edit& edit) { return contains(staged, m_ledger.name_of(edit.file)); });
  std::ranges::for_each(written, &Edit::apply);
  git.attempt({"update-index", "--add", "--remove", "-z", "--stdin"}, nul_separated(staged));
  const Completed merged = m_repository.git().fast_forward(m_branch, landing.commit);
  if (merged.ok()) {
    return {};
  }
  std::ranges::for_each(written, &Edit::undo);
  git.on_paths({"reset", "--quiet"}, staged);
  require_disk_space(git.folder());
  if (m_repository.tip_of(m_branch) != landing.previous) {
    return Overtaken();
  }
  return Failure::final(Hold::waiting, "git could not update your checkout: " + one_line(merged.errors, 400));
}

}  // namespace ralph
