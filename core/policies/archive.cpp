#include "policies/archive.hpp"

#include "run/run.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// By the time that the branch has changed, the task file is already the new plan. So a copy is kept from run to run.
struct LastPlan {
  explicit LastPlan(const Run& run) : folder(run.store.folder() / "last-plans" / short_hash(run.ledger.name())) {}

  fs::path folder;
  fs::path branch = folder / "branch";
  fs::path plan = folder / "plan";
  fs::path progress = folder / "progress";
};

std::string branch_of(const Run& run) { return run.ledger.file().empty() ? "" : run.ledger.plan()->backlog().branch; }

void keep_copy(const Run& run, const std::string& branch) {
  const LastPlan last(run);
  replace_file(last.plan, read_file(run.ledger.file()).value_or(""));
  replace_file(last.progress, read_file(run.ledger.progress_file()).value_or(""));
  replace_file(last.branch, branch);
}

fs::path unused_folder(const Run& run, const std::string& branch) {
  const std::string name = slug_of(branch.starts_with("ralph/") ? branch.substr(branch.find('/') + 1) : branch);
  const std::string wanted =
      run.ledger.progress_file().parent_path() / "archive" / (local_time(epoch_seconds(), "%Y-%m-%d-") + name);
  std::string folder = wanted;
  for (int number = 2; fs::exists(folder); ++number) {
    folder = fmt::format("{}-{}", wanted, number);
  }
  return folder;
}

// Left uncommitted, the archive would count as the person's change.
void commit_archive(const Run& run, const fs::path& folder, const std::string& branch) {
  const Git& git = run.repository.git();
  const std::string name = run.ledger.name_of(folder);
  if (git.attempt({"check-ignore", "--quiet", "--", name}).status != 1) {
    return;
  }
  if (!contains(run.ledger.committed_files(run.repository), run.ledger.name())) {
    replace_file(folder / ".gitignore", "*\n");
    return;
  }
  git.on_paths({"add"}, {name});
  git.on_paths({"commit", "--quiet", "--only", "--message=chore: archive the plan of " + branch}, {name});
}

void archive(const Run& run, const std::string& old_branch) {
  const LastPlan last(run);
  const Ledger& ledger = run.ledger;
  const std::optional<std::string> plan =
      fs::exists(last.plan) ? read_file(last.plan) : run.repository.file_at("refs/heads/" + old_branch, ledger.name());
  // Started from another branch, the checkout does not have the old plan's progress.
  const std::string live = read_file(ledger.progress_file()).value_or("");
  const std::string remembered = read_file(last.progress).value_or("");
  const std::string& progress = live.size() < remembered.size() && remembered.starts_with(live) ? remembered : live;
  if (!plan && progress.empty()) {
    return;
  }
  const fs::path folder = unused_folder(run, old_branch);
  replace_file(folder / ledger.progress_file().filename(), progress);
  if (plan) {
    replace_file(folder / ledger.file().filename(), *plan);
  }
  commit_archive(run, folder, old_branch);
  replace_file(ledger.progress_file(), k_progress_header);
  run.journal.note(fmt::format("Archived the plan of {} in {}.", one_line(old_branch), ledger.name_of(folder)));
}

}  // namespace

void Archive::before_run(Run& run) {
  const std::string branch = branch_of(run);
  if (branch.empty()) {
    return;
  }
  // Earlier runners keep the name in .last-branch.
  const std::string previous(
      trim(read_file(LastPlan(run).branch)
               .value_or(read_file(run.ledger.file().parent_path() / ".last-branch").value_or(""))));
  if (!previous.empty() && previous != branch) {
    archive(run, previous);
  }
  keep_copy(run, branch);
}

void Archive::after_run(Run& run, Workspace* /*workspace*/) {
  if (const std::string branch = branch_of(run); !branch.empty() && read_file(LastPlan(run).branch) == branch) {
    keep_copy(run, branch);
  }
}

}  // namespace ralph
