#include "run/shelf.hpp"

#include <algorithm>

#include "run/trailers.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

std::string folder_for(Hold hold) {
  constexpr std::array k_folders{"failed", "failed", "unfinished", "conflict", "waiting", "waiting"};
  return k_folders.at(static_cast<size_t>(hold));
}

// Finished work lands with its own message, so an unfinished commit cannot stand in for it.
bool can_stand_for(const Commit& occupant, const Commit& work, const std::string& task) {
  return occupant.tree == work.tree
         && (!has_trailer(occupant.message, k_work_trailer, task) || has_trailer(work.message, k_work_trailer, task));
}

}  // namespace

std::string signed_commit(const Repository& repository, const std::string& tree, const Strings& parents,
                          const std::string& message) {
  Strings arguments{"commit-tree", repository.config_is_true("commit.gpgsign") ? "--gpg-sign" : "--no-gpg-sign", tree};
  for (const std::string& parent : parents) {
    arguments.insert(arguments.end(), {"-p", parent});
  }
  return repository.git()(arguments, message);
}

void save_to_reflog(const Git& git, const std::string& commit, const std::string& why) {
  git({"update-ref", "--create-reflog", "-m", one_line(why), k_saved_ref, commit});
}

std::string unused_branch(const Repository& repository, const std::string& wanted) {
  const Strings reserved{"ralph/failed", "ralph/unfinished", "ralph/conflict", "ralph/waiting", "ralph/attempt"};
  std::string name = wanted;
  // The pattern also matches the branches below a folder of that name.
  for (int number = 2;
       contains(reserved, name) || !repository.git()({"for-each-ref", "--count=1", "refs/heads/" + name}).empty();
       ++number) {
    name = fmt::format("{}-{}", wanted, number);
  }
  return name;
}

void shelve(const Repository& repository, TaskHeld& held, const std::string& commit) {
  const std::string wanted = fmt::format("ralph/{}/{}", folder_for(held.hold), slug_of(held.task));
  if (commit.empty()) {
    return;
  }
  const std::optional<std::string> occupant = repository.tip_of(wanted);
  if (occupant && can_stand_for(repository.commit(*occupant), repository.commit(commit), held.task)) {
    if (held.branch != wanted) {  // A runner died just after it put the work there.
      release_branch(repository, std::exchange(held.branch, wanted));
    }
    return;
  }
  save_to_reflog(repository.git(), commit, "work on " + held.task);
  release_branch(repository, held.branch);
  held.branch = unused_branch(repository, wanted);
  repository.git()({"update-ref", "refs/heads/" + held.branch, commit, ""});
}

void release_branch(const Repository& repository, const std::string& branch) {
  if (const std::optional<std::string> tip = branch.empty() ? std::nullopt : repository.tip_of(branch)) {
    save_to_reflog(repository.git(), *tip, "the branch " + branch);
    repository.git().attempt({"branch", "--quiet", "-D", branch});
  }
}

std::string work_on(const Repository& repository, const std::string& branch, const std::string& target) {
  const Git& git = repository.git();
  std::string tip = repository.tip_of(branch).value();
  const std::string ours = git(
      {"rev-list", "-1", "-E", fmt::format("--grep=^({}|{}): ", k_task_trailer, k_work_trailer), tip, "^" + target});
  if (ours == tip) {
    return tip;
  }
  const std::string base = ours.empty() ? git({"merge-base", tip, target}) : repository.commit(ours).parent;
  return squash(git, base, tip, repository.commit(ours.empty() ? tip : ours).message);
}

std::string squash(const Git& git, const std::string& base, const std::string& tip, const std::string& message) {
  return git({"commit-tree", "-p", base, tip + "^{tree}"}, message);
}

}  // namespace ralph
