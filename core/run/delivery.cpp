#include "run/delivery.hpp"

#include <algorithm>

#include "run/shelf.hpp"
#include "run/workspace.hpp"
#include "system/text.hpp"

namespace ralph {

Delivery::Delivery(Run& run, Workspace& workspace, const Backlog& backlog, const Task& task)
    : m_run(run), m_workspace(workspace), m_backlog(backlog), m_task(task) {}

std::vector<Check> Delivery::checks() const {
  return checks_for(m_run.options, m_backlog, m_task, m_run.checks.detected(m_run.policies, m_workspace.folder()));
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
  while (!m_run.stop.stop_requested()) {
    const Arrival arrival = queue_once(work, papers);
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
    m_report = m_run.checks.examine(m_run, m_workspace, m_task.id, checks(), ticket.token());
  }
  // Until those ahead have landed, a failure may be theirs.
  const Commit commit = m_run.repository.commit(*candidate);
  if (!ticket.wait_for_turn()) {
    m_report = {};
    return Overtaken();
  }
  const std::string tip = destination.tip(m_task);
  if (!stands_on(commit, tip)) {
    return Overtaken();
  }
  if (is_empty(*candidate) && !is_empty(work)) {
    return Failure{"all that it changes has landed with other work",
                   "If that completes the task, change nothing and report it as already done."};
  }
  if (std::optional<Failure> failure = m_run.checks.blame(m_run, m_workspace, m_task.id, m_report, tip)) {
    return *failure;
  }
  Arrival arrival = land(commit, papers);
  if (std::holds_alternative<std::monostate>(arrival)) {
    ticket.landed();
  }
  return arrival;
}

// The task file and the progress file aside.
bool Delivery::stands_on(const Commit& candidate, const std::string& tip) const {
  return candidate.parent == tip
         || std::ranges::all_of(m_run.repository.git().changes("diff-tree", {candidate.parent, tip}),
                                [&](const Change& change) { return m_run.ledger.is_record(change.path); });
}

Arrival Delivery::land(const Commit& candidate, const Papers& papers) {
  const Ledger& ledger = m_run.ledger;
  const bool is_chore = m_task.id.empty();
  m_run.destination.verify(m_run);
  const auto lock = ledger.hold();
  if (m_workspace.is_checkout()) {
    m_workspace.bookkeeping().enforce();
  } else {
    m_workspace.bookkeeping().forget();
  }
  const std::shared_ptr<const Plan> plan = ledger.plan_patiently(m_run.stop);
  const Task* listed = plan->find(m_task.id);
  if (!is_chore && (listed == nullptr || listed->state == TaskState::cancelled)) {
    return Failure::final(Hold::waiting, "the task is no longer open in " + ledger.name());
  }
  const std::string tip = m_run.destination.tip(m_task);
  if (!stands_on(candidate, tip)) {
    return Overtaken();
  }

  StateChange done{m_task.id, TaskState::done, papers.started_at, static_cast<int64_t>(epoch_seconds())};
  std::vector<Edit> in_commit;
  std::vector<Edit> in_place;
  for (Edit& edit : is_chore ? ledger.as_they_are() : ledger.tick(done, m_task.title, papers.notes)) {
    const bool is_committed = contains(m_run.destination.files_in_commit(), ledger.name_of(edit.file));
    (is_committed ? in_commit : in_place).push_back(std::move(edit));
  }
  LandingStarted landing{
      .task = m_task.id, .commit = seal(candidate, tip, in_commit), .checked = !m_report.passed.empty()};
  m_run.destination.address(m_task, landing);
  m_run.journal.record(landing);
  m_is_landing = true;
  if (Arrival arrival = m_run.destination.advance(m_workspace, landing, in_commit); arrival.index() != 0) {
    m_is_landing = false;
    m_workspace.bookkeeping().put_back();
    return arrival;
  }

  m_workspace.bookkeeping().forget();
  std::ranges::for_each(in_place, &Edit::apply);
  m_run.checks.landed(m_report, landing.commit);
  m_run.checks.learn_from(m_run.policies, m_workspace.folder());
  if (!is_chore) {
    if (ledger.file().empty()) {
      done.commit = landing.commit;
      ledger.record(done);
    }
    release_branch(m_run.repository, papers.held_branch);
    m_run.journal.record(TaskLanded{m_task.id, m_task.title, landing.branch, landing.commit, landing.checked});
  }
  return {};
}

// The commit that lands: the checked tree with the edits, on the tip, signed if the repository signs.
std::string Delivery::seal(const Commit& candidate, const std::string& tip, const std::vector<Edit>& edits) {
  const Git& git = m_workspace.git();
  std::string tree = candidate.tree;
  if (!edits.empty()) {
    m_workspace.reset_to(candidate.id);
    m_workspace.now_holds_more();
    Strings names;
    for (const Edit& edit : edits) {
      const fs::path file = m_workspace.folder() / names.emplace_back(m_run.ledger.name_of(edit.file));
      replace_file(file, edit.after);
      if (edit.before) {
        fs::permissions(file, fs::status(edit.file).permissions());
      }
    }
    git({"update-index", "--add", "-z", "--stdin"}, nul_separated(names));
    tree = git({"write-tree"});
  }
  const char* signing = m_run.repository.config_is_true("commit.gpgsign") ? "--gpg-sign" : "--no-gpg-sign";
  return git({"commit-tree", signing, "-p", tip, tree}, candidate.message);
}

}  // namespace ralph
