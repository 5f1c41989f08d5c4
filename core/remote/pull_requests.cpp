#include "remote/pull_requests.hpp"

#include "run/shelf.hpp"
#include "run/trailers.hpp"
#include "system/text.hpp"

namespace ralph {

PullRequests::PullRequests(const Repository& repository, Remote& remote, Forge& forge, Options options)
    : TaskBranches(repository, remote.tracking_ref()),
      m_repository(repository),
      m_remote(remote),
      m_forge(forge),
      m_options(options) {}

std::optional<Failure> PullRequests::begin(Run& run, Workspace& workspace, const Plan& plan, const Task& task) {
  m_remote.fetch(run.stop);
  // Another clone may have done what this task builds on.
  for (const Task* foundation : plan.foundations(task)) {
    if (branches_of({foundation}).empty()) {
      if (const auto [branch, pushed] = branch_for(*foundation); pushed) {
        mark(branch, *foundation);
        m_repository.git()({"update-ref", "refs/heads/" + branch, *pushed, ""});
      }
    }
  }
  return TaskBranches::begin(run, workspace, plan, task);
}

std::pair<std::string, std::optional<std::string>> PullRequests::branch_for(const Task& task) {
  if (const Strings known = branches_of({&task}); !known.empty()) {
    return {known[0], m_remote.fetch_branch(known[0])};
  }
  for (int number = 1;; ++number) {
    const std::string branch = "ralph/" + slug_of(task.title) + (number > 1 ? fmt::format("-{}", number) : "");
    if (unused_branch(m_repository, branch) == branch) {
      const std::optional<std::string> pushed = m_remote.fetch_branch(branch);
      if (!pushed
          || has_trailer(
              m_repository.git()({"log", "--no-show-signature", "--format=%B", *pushed, "^" + m_remote.tracking_ref()}),
              k_task_trailer, task.id)) {
        return {branch, pushed};
      }
    }
  }
}

void PullRequests::address(const Task& task, LandingStarted& landing) {
  const auto [branch, pushed] = branch_for(task);
  mark(branch, task);
  landing.branch = branch;
  landing.previous = pushed.value_or("");
  if (!pushed) {
    return;
  }
  const Commit work = m_repository.commit(landing.commit);
  const Commit earlier = m_repository.commit(*pushed);
  if (!has_trailer(earlier.message, k_task_trailer, task.id)) {
    throw Halt(Ending::error,
               fmt::format("someone has added commits to {0} on {1}, which new work on {2} would undo. Finish that "
                           "pull request by hand, or delete the branch.",
                           branch, m_remote.name(), task.id));
  }
  Strings parents{*pushed};
  if (!m_repository.git().is_ancestor(work.parent, *pushed)) {
    parents.push_back(work.parent);
  }
  landing.commit = earlier.tree == work.tree ? *pushed : signed_commit(m_repository, work.tree, parents, work.message);
}

Arrival PullRequests::advance(Run& run, Workspace& workspace, const LandingStarted& landing,
                              const std::vector<Edit>& /*edits*/) {
  if (std::optional<Failure> rejection = m_remote.run_pre_push_hook(run, workspace, landing)) {
    return *rejection;
  }
  Completed pushed;
  for (int tries = 0; tries < 3; ++tries) {
    sleep_for(Seconds(tries * tries), {});
    pushed = m_remote.push({fmt::format("{}:refs/heads/{}", landing.commit, landing.branch)});
    if (pushed.ok()) {
      if (const std::optional<std::string> local = m_repository.tip_of(landing.branch);
          local && local != landing.previous) {
        save_to_reflog(m_repository.git(), *local, "the branch " + landing.branch);
      }
      m_repository.git().attempt({"branch", "--quiet", "--force", landing.branch, landing.commit});
      return {};
    }
  }
  return Refused{fmt::format("cannot push {} to {}: {}", landing.branch, m_remote.name(), complaint_of(pushed))};
}

Confirmation PullRequests::confirm(Run& run, const Task& task, const LandingStarted& landing,
                                   const std::string& summary) {
  const std::string url = m_forge.propose({run.ledger.file().empty() ? task.id : "", landing.branch, m_remote.branch(),
                                           one_line(task.title), summary, m_options.draft});
  run.journal.note(fmt::format("[{}] proposed in {}", one_line(task.id, 60), url));
  const std::string base = m_repository.git()({"merge-base", landing.commit, m_remote.tracking_ref()});
  Confirmation confirmation{await_ci(run, m_forge, m_options.ci, task.id, landing.commit, base), url};
  // CI that was excused is not green.
  if (m_options.merge_when_green && !confirmation.failure) {
    try {
      if (m_forge.ci(landing.commit).state == CiReport::State::failed) {
        fail("its CI is red");
      }
      m_forge.merge(landing.branch, landing.commit);
      confirmation.pull_request.clear();
      run.journal.note(fmt::format("[{}] merged", one_line(task.id, 60)));
    } catch (const Error& error) {
      run.journal.warn(fmt::format("{} stays open: {}", url, error.what()));
    }
  }
  return confirmation;
}

}  // namespace ralph
