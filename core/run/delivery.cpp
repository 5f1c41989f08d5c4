#include "run/delivery.hpp"

#include "run/shelf.hpp"
#include "run/trailers.hpp"
#include "run/workspace.hpp"
#include "system/text.hpp"

namespace ralph {

Delivery::Delivery(Run& run, Workspace& workspace, const Backlog& backlog, const Task& task)
    : m_run(run), m_workspace(workspace), m_backlog(backlog), m_task(task), m_landing(run, workspace, task) {}

std::vector<Check> Delivery::checks_of(const Task& task) const {
  return checks_for(m_run.options, m_backlog, task, m_run.checks.detected(m_run.policies, m_workspace.folder()));
}

std::optional<Failure> Delivery::precheck(const std::string& work) {
  m_report = m_run.checks.examine(m_run, m_workspace, m_task.id, checks(), m_run.stop);
  std::optional<Failure> failure =
      m_run.checks.blame(m_run, m_workspace, m_task.id, m_report, m_run.repository.commit(work).parent);
  if (failure) {
    m_report = {};
  }
  return failure;
}

std::optional<Failure> Delivery::deliver(const std::string& work, const Papers& papers) {
  const std::optional<Failure> failure = land(work, papers);
  return failure ? failure : confirm(papers);
}

std::optional<Failure> Delivery::take_over(const std::string& commit, const Papers& papers) {
  m_landing.take_over(commit);
  return confirm(papers);
}

std::optional<Failure> Delivery::land(const std::string& work, const Papers& papers) {
  while (!m_run.stop.stop_requested()) {
    const Arrival arrival = queue_once(work, papers);
    if (const auto* refused = std::get_if<Refused>(&arrival)) {
      throw Halt(Ending::error, refused->reason);
    }
    if (const auto* failure = std::get_if<Failure>(&arrival)) {
      m_report = {};
      return *failure;
    }
    if (std::holds_alternative<std::monostate>(arrival)) {
      return std::nullopt;
    }
  }
  throw Halt::interrupted();
}

bool Delivery::is_empty(const std::string& commit) const {
  const Commit details = m_run.repository.commit(commit);
  return details.tree == m_run.repository.commit(details.parent).tree;
}

Arrival Delivery::queue_once(const std::string& work, const Papers& papers) {
  Destination& destination = m_run.destination;
  MergeQueue::Ticket ticket(destination.queue() != nullptr ? *destination.queue() : m_own_queue, m_run.stop);
  if (m_run.options.serial_checks && !ticket.wait_for_turn()) {
    return Overtaken();
  }
  const std::optional<std::string> ahead = ticket.commit_ahead();
  const std::optional<std::string> candidate = m_workspace.rebase(work, ahead ? *ahead : destination.tip(m_task));
  if (!candidate) {
    // Only a conflict with work that has landed is worth resolving.
    ticket.step_aside();
    if (ahead && m_workspace.rebase(work, destination.tip(m_task))) {
      return Overtaken();
    }
    return Failure{.reason = "it conflicts with work that has landed", .hold = Hold::conflict};
  }
  ticket.offer(*candidate);
  if (m_report.commit != *candidate) {
    m_report = m_run.checks.examine(m_run, m_workspace, m_task.id, checks_of(papers.reverts ? Task() : m_task),
                                    ticket.token());
  }
  // Until those ahead have landed, a failure may be theirs.
  if (!ticket.wait_for_turn()) {
    m_report = {};
    return Overtaken();
  }
  const Commit commit = m_run.repository.commit(*candidate);
  const std::string tip = destination.tip(m_task);
  if (!m_report.failed.empty() || (is_empty(*candidate) && !is_empty(work) && !papers.reverts)) {
    if (!m_landing.stands_on(commit, tip)) {
      return Overtaken();
    }
    if (std::optional<Failure> failure = m_run.checks.blame(m_run, m_workspace, m_task.id, m_report, tip)) {
      return *failure;
    }
    if (is_empty(*candidate) && !is_empty(work) && !papers.reverts) {
      return Failure{"all that it changes has landed with other work",
                     "If that completes the task, change nothing and report it as already done."};
    }
  }
  Arrival arrival = m_landing.move_branch(commit, !m_report.passed.empty(), papers);
  if (std::holds_alternative<std::monostate>(arrival)) {
    if (destination.queue() != nullptr) {
      m_run.checks.landed(m_report, m_landing.started().commit);
      m_run.checks.learn_from(m_run.policies, m_workspace.folder());
    }
    ticket.landed();
  }
  return arrival;
}

std::optional<Failure> Delivery::confirm(const Papers& papers) {
  Destination& destination = m_run.destination;
  const std::string note = summary(papers);
  m_is_pushed = destination.confirms() && destination.queue() != nullptr;
  const Confirmation confirmation =
      destination.confirms() ? destination.confirm(m_run, m_task, m_landing.started(), note) : Confirmation();
  const std::optional<Failure>& failure = confirmation.failure;
  if (failure && failure->hold == Hold::unconfirmed && m_landing.is_ticked()) {
    m_run.journal.warn(fmt::format("[{}] {}", one_line(m_task.id, 60), failure->reason));
  } else if (failure) {
    if (m_is_pushed && failure->hold == Hold::failed) {
      revert(failure->reason);
    }
    return failure;
  }
  m_landing.conclude(papers, note, confirmation.pull_request);
  m_is_pushed = false;
  return std::nullopt;
}

// At once, and not after the last attempt, so that other workers never build on red.
void Delivery::revert(const std::string& reason) {
  const Commit landed = m_run.repository.commit(m_landing.started().commit);
  const Git& git = m_workspace.git();
  m_workspace.reset_to(landed.id);
  m_workspace.now_holds_more();
  git({"revert", "--no-commit", landed.id});
  git.on_paths({"restore", "--staged", "--worktree", "--source=" + landed.id}, m_run.destination.files_in_commit());
  const std::string work = git({"commit-tree", "-p", landed.id, git({"write-tree"})}, undo_message(landed, m_task.id));
  m_workspace.clear_the_way();
  if (const std::optional<Failure> failure = land(work, {.reverts = true})) {
    throw Halt(Ending::error, fmt::format("{}, and it could not be reverted: {}. Revert or repair it by hand.", reason,
                                          failure->reason));
  }
  m_is_pushed = false;
  m_run.journal.note(fmt::format("[{}] reverted {}", one_line(m_task.id, 60), landed.id.substr(0, 7)));
}

std::string Delivery::summary(const Papers& papers) const {
  if (!m_run.destination.confirms() && !m_run.ledger.file().empty()) {
    return {};
  }
  const std::string base = m_run.repository.commit(m_landing.started().commit).parent;
  const double cost = m_run.agents.spent_on(m_task.id);
  return section("Acceptance criteria", bullets(m_task.criteria))
         + section("Changes",
                   fenced(tail_of(
                       m_run.repository.git()({"diff-tree", "-r", "--stat", base, m_landing.started().commit}), 4000)))
         + section("Checks that passed", m_report.passed.empty() ? "None." : fenced(join(m_report.passed, "\n")))
         + section("Notes", bullets(papers.notes))
         + section("Cost", cost > 0 ? fmt::format("${:.2f}", cost) : "Not known.");
}

}  // namespace ralph
