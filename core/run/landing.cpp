#include "run/landing.hpp"

#include <algorithm>

#include "run/shelf.hpp"
#include "run/workspace.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// A worktree's copy is not flushed: the commit is, and after a crash the worktree is reset.
void write_record(const Workspace& workspace, const std::string& name, const std::string& content) {
  const fs::path file = workspace.folder() / name;
  if (workspace.is_checkout()) {
    replace_file(file, content);
  } else {
    fs::remove(file);
    File::append_to(file).write(content);
  }
}

}  // namespace

bool Landing::stands_on(const Commit& candidate, const std::string& tip) const {
  return candidate.parent == tip
         || std::ranges::all_of(m_run.repository.git().changes("diff-tree", {candidate.parent, tip}),
                                [&](const Change& change) { return m_run.ledger.is_record(change.path); });
}

bool Landing::is_in_commit(const fs::path& file) const {
  return contains(m_run.destination.files_in_commit(), m_run.ledger.name_of(file));
}

bool Landing::is_ticked() const { return is_in_commit(m_run.ledger.file()); }

StateChange Landing::done(const Papers& papers) const {
  return {m_task.id, TaskState::done, papers.started_at, static_cast<int64_t>(epoch_seconds())};
}

// A tick is worked out even if the commit will not hold it, so that one that is impossible stops the landing.
std::vector<Edit> Landing::edits_in_commit(const Papers& papers) const {
  const Ledger& ledger = m_run.ledger;
  std::vector<Edit> edits = m_task.id.empty() || papers.reverts ? ledger.as_they_are()
                                                                : ledger.tick(done(papers), m_task.title, papers.notes);
  std::erase_if(edits, [&](const Edit& edit) { return !is_in_commit(edit.file); });
  if (papers.reverts && is_ticked()) {
    edits.front().after = ledger.with_state(edits.front().after, {m_task.id, TaskState::open});
  }
  return edits;
}

Arrival Landing::move_branch(const Commit& candidate, bool checked, const Papers& papers) {
  Destination& destination = m_run.destination;
  destination.verify(m_run);
  const auto lock = m_run.ledger.hold();
  if (m_workspace.is_checkout()) {
    m_workspace.bookkeeping().enforce();
  } else {
    m_workspace.bookkeeping().forget();
  }
  const std::shared_ptr<const Plan> plan = m_run.ledger.plan_patiently(m_run.stop);
  const Task* listed = plan->find(m_task.id);
  if (!m_task.id.empty() && !papers.reverts
      && (listed == nullptr || listed->title != m_task.title || listed->state == TaskState::cancelled)) {
    return Failure::final(Hold::waiting, "the task was removed, renamed or cancelled in " + m_run.ledger.name());
  }
  const auto is_open_again = [&](const std::string& id) {
    return plan->find(id) != nullptr && plan->find(id)->is_open();
  };
  if (const auto undone = std::ranges::find_if(m_task.depends_on, is_open_again);
      undone != m_task.depends_on.end() && !papers.reverts) {
    return Failure::final(Hold::waiting, fmt::format("it depends on {}, which is open again", one_line(*undone)));
  }
  const std::string tip = destination.tip(m_task);
  if (!stands_on(candidate, tip)) {
    return Overtaken();
  }

  const std::vector<Edit> edits = edits_in_commit(papers);
  m_started = {.task = m_task.id,
               .commit = seal(candidate, tip, edits),
               .checked = checked,
               .provisional = papers.reverts || (destination.confirms() && !is_ticked())};
  destination.address(m_task, m_started);
  m_run.journal.record(m_started);
  m_is_in_doubt = !m_started.provisional;
  Arrival arrival = destination.advance(m_run, m_workspace, m_started, edits);
  if (!std::holds_alternative<std::monostate>(arrival)) {
    m_is_in_doubt = false;
    m_workspace.now_holds_more();
    m_workspace.bookkeeping().put_back();
  } else if (!edits.empty()) {
    m_workspace.bookkeeping().forget();
  }
  return arrival;
}

void Landing::take_over(const std::string& commit) {
  m_started = {.task = m_task.id, .commit = commit, .provisional = true};
  m_run.destination.address(m_task, m_started);
}

// The checked tree with the edits, on the tip, signed if the repository signs.
std::string Landing::seal(const Commit& candidate, const std::string& tip, const std::vector<Edit>& edits) {
  if (edits.empty()) {
    return signed_commit(m_run.repository, candidate.tree, {tip}, candidate.message);
  }
  const Git& git = m_workspace.git();
  m_workspace.reset_to(candidate.id);
  m_workspace.now_holds_more();
  Strings names;
  Strings untracked;
  for (const Edit& edit : edits) {
    const std::string& name = names.emplace_back(m_run.ledger.name_of(edit.file));
    write_record(m_workspace, name, edit.after);
    if (edit.before) {
      fs::permissions(m_workspace.folder() / name, fs::status(edit.file).permissions());
    }
    if (!m_run.repository.has_file(candidate.id, name)) {
      untracked.push_back(name);
    }
  }
  git.on_paths({"add", "--force", "--sparse"}, untracked);
  if (candidate.parent != tip) {
    git({"update-ref", "-m", k_runner_reflog_action, "HEAD", tip});
  }
  git(joined({{"--literal-pathspecs", "commit", "--quiet", "--allow-empty", "--cleanup=verbatim", "--file=-",
               candidate.parent == tip ? "--amend" : "--no-amend", "--include", "--"},
              names}),
      candidate.message);
  std::string sealed = m_workspace.repository().resolve("HEAD").value();
  m_workspace.now_holds(sealed);
  return sealed;
}

void Landing::conclude(const Papers& papers, const std::string& note, const std::string& pull_request) {
  const Ledger& ledger = m_run.ledger;
  const auto lock = ledger.hold();
  m_workspace.bookkeeping().enforce();
  m_workspace.bookkeeping().forget();
  if (m_task.id.empty()) {
    return;
  }
  if (!std::ranges::all_of(ledger.records(), [&](const fs::path& file) { return is_in_commit(file); })) {
    for (const Edit& edit : ledger.tick(done(papers), m_task.title, papers.notes)) {
      if (!is_in_commit(edit.file)) {
        edit.apply();
      }
    }
  }
  if (ledger.file().empty()) {
    StateChange change = done(papers);
    change.commit = m_started.commit;
    change.note = note;
    change.pull_request = pull_request;
    ledger.record(change);
  }
  release_branch(m_run.repository, papers.held_branch);
  m_run.journal.record(
      TaskLanded{m_task.id, m_task.title, m_started.branch, m_started.commit, m_started.checked, pull_request});
}

}  // namespace ralph
