#include "run/task_branches.hpp"

#include "run/shelf.hpp"
#include "run/trailers.hpp"
#include "run/workspace.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// Kept as branch.NAME.ralphtask, which git renames and deletes with the branch. Ids recur in other backlogs.
std::string mark_of(const Task& task) { return fmt::format("{} {}", short_hash(task.title), one_line(task.id)); }

}  // namespace

TaskBranches::TaskBranches(const Repository& repository, std::string base)
    : m_repository(repository), m_base(std::move(base)) {}

Strings TaskBranches::branches_of(const std::vector<const Task*>& tasks) const {
  const Completed marks = tasks.empty()
                              ? Completed()
                              : m_repository.git().attempt({"config", "--get-regexp", R"(^branch\..*\.ralphtask$)"});
  std::map<std::string_view, std::string> by_mark;
  for (const std::string_view line : split(marks.output, '\n')) {
    const std::string_view key = line.substr(0, line.find(' '));
    const size_t start = key.find('.') + 1;
    by_mark[trim(line.substr(key.size()))] = key.substr(start, key.rfind('.') - start);
  }
  Strings branches;
  for (const Task* task : tasks) {
    if (const auto found = by_mark.find(mark_of(*task)); found != by_mark.end() && m_repository.tip_of(found->second)) {
      branches.push_back(found->second);
    }
  }
  return branches;
}

std::optional<Failure> TaskBranches::begin(Run& /*run*/, Workspace& workspace, const Plan& plan, const Task& task) {
  std::string start = m_repository.resolve(m_base).value();
  Strings branches;
  for (const Task* foundation : plan.foundations(task)) {
    for (const std::string& branch : branches_of({foundation})) {
      // A branch that was squashed into the base is no ancestor of it, but its trailer is there.
      if (!has_trailer(
              m_repository.git()({"log", "--no-show-signature", "--format=%B", start, "^refs/heads/" + branch}),
              k_task_trailer, foundation->id)) {
        branches.push_back(branch);
      }
    }
  }
  for (const std::string& branch : branches) {
    workspace.reset_to(start);
    workspace.now_holds_more();
    const Completed merged =
        workspace.git().attempt({"merge", "--quiet", "--ff", "--no-autostash", "--no-verify-signatures",
                                 "--message=Merge " + branch, "refs/heads/" + branch});
    if (!merged.ok()) {
      workspace.git().attempt({"merge", "--abort"});
      return Failure::final(Hold::blocked,
                            fmt::format("the branches that it builds on ({}) conflict; merge them into {} first",
                                        some_of(branches), m_base));
    }
    start = workspace.repository().resolve("HEAD").value();
    workspace.now_holds(start);
  }
  const std::lock_guard lock(m_mutex);
  m_starts[task.id] = start;
  return std::nullopt;
}

std::string TaskBranches::tip(const Task& task) const {
  const std::lock_guard lock(m_mutex);
  const auto start = m_starts.find(task.id);
  return start == m_starts.end() ? m_repository.resolve(m_base).value() : start->second;
}

void TaskBranches::address(const Task& task, LandingStarted& landing) {
  landing.branch = unused_branch(m_repository, "ralph/" + slug_of(task.title));
  mark(landing.branch, task);
}

void TaskBranches::mark(const std::string& branch, const Task& task) const {
  const std::lock_guard lock(m_mutex);  // Git does not wait for the lock on its settings.
  m_repository.git()({"config", fmt::format("branch.{}.ralphtask", branch), mark_of(task)});
}

Arrival TaskBranches::advance(Run& /*run*/, Workspace& /*workspace*/, const LandingStarted& landing,
                              const std::vector<Edit>& /*edits*/) {
  m_repository.git()({"update-ref", "-m", k_runner_reflog_action, "refs/heads/" + landing.branch, landing.commit, ""});
  return {};
}

}  // namespace ralph
