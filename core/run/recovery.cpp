#include "run/recovery.hpp"

#include <unistd.h>

#include <algorithm>

#include "run/leftovers.hpp"
#include "run/shelf.hpp"
#include "run/task_run.hpp"
#include "run/trailers.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// Where a ref was before the newest entries of its reflog, as far as those are an agent's. Nothing if none is.
std::optional<std::string> before_agent_moved(const Git& git, const std::string& ref) {
  const Completed reflog = git.attempt({"reflog", "show", "-n", "1000", "--format=%H %gs", ref, "--"});
  const std::vector<std::string_view> entries = split(reflog.output, '\n');
  const auto other = std::ranges::find_if(entries, [](std::string_view entry) {
    return !entry.substr(entry.find(' ') + 1).starts_with(k_agent_reflog_action);
  });
  const bool is_agents = other != entries.begin() && other != entries.end();
  return is_agents ? std::optional(std::string(other->substr(0, other->find(' ')))) : std::nullopt;
}

class Recovery {
public:
  Recovery(const Ground& ground, const RunState& state) : m_ground(ground), m_state(state) {}

  void run() {
    remove_locks();
    std::map<int, const TaskRecord*> latest_in_slot;
    for (const TaskRecord& task : m_state.tasks()) {
      if (const TaskRecord*& latest = latest_in_slot[task.slot]; latest == nullptr || task.started > latest->started) {
        latest = &task;
      }
    }
    latest_in_slot.erase(0);
    // The first slot may have been opened for a chore, or in the checkout after a pause.
    if (Workspace checkout(m_ground, 1, repository().root());
        repository().current_branch() == checkout.branch()
        && (!latest_in_slot.contains(1) || latest_in_slot[1]->folder != m_state.run().folder)) {
      recover_workspace(checkout, TaskRecord());
    }
    for (const auto& [slot, task] : latest_in_slot) {
      // The checkout may have been moved since.
      Workspace workspace(m_ground, slot,
                          task->folder == m_state.run().folder ? repository().root() : fs::path(task->folder));
      recover_workspace(workspace, TaskRecord(*task));
    }
  }

private:
  const Repository& repository() const { return m_ground.repository; }

  void remove_locks() const {
    const fs::path& common = repository().common_dir();
    std::vector<fs::path> locks{repository().git_dir() / "index.lock",
                                repository().git_dir() / "HEAD.lock",
                                repository().git_dir() / "ORIG_HEAD.lock",
                                common / "packed-refs.lock",
                                common / "config.lock",
                                common / "refs/heads" / (m_ground.home_branch + ".lock")};
    for (const char* pattern : {"refs/ralph/*.lock", "refs/heads/ralph/*.lock", "refs/heads/ralph/*/*.lock"}) {
      std::ranges::move(glob(common, pattern), std::back_inserter(locks));
    }
    remove_stale_locks(locks, repository().root());
  }

  // A checkout that the person has since moved elsewhere is theirs again.
  bool take_over(Workspace& workspace, const TaskRecord& task) const {
    const bool is_still_ours = !workspace.is_checkout() || repository().current_branch() == workspace.branch()
                               || (task.running && before_agent_moved(repository().git(), "HEAD"));
    if (!is_still_ours || !workspace.adopt()) {
      return false;
    }
    if (workspace.is_checkout()) {
      workspace.set_home_tip(before_agent_moved(repository().git(), "refs/heads/" + m_ground.home_branch).value_or(""));
    }
    return true;
  }

  void recover_workspace(Workspace& workspace, const TaskRecord& task) const {
    const bool is_ours = take_over(workspace, task);
    const bool has_landed =
        task.running && task.landing && !task.landing->provisional && is_on_its_branch(*task.landing);
    if (workspace.is_checkout() && (!is_ours || has_landed || !workspace.bookkeeping().remember_from_backup())) {
      is_ours ? workspace.begin_task() : workspace.bookkeeping().forget();
    }
    std::string work = task.saved ? task.saved->commit : "";
    if (task.running && !task.unsaved_since.empty()) {
      const std::string latest =
          is_ours ? snapshot(workspace, task.unsaved_since, task.id) : commits_on(workspace, task);
      work = latest.empty() ? work : latest;
    } else if (is_ours && workspace.is_checkout()) {
      save_checkout(workspace, work);
    } else if (is_ours) {
      save_leftovers(workspace);
    }
    if (task.running && !has_landed) {
      hold(task, work);
    }
    if (is_ours) {
      workspace.end_task();
      workspace.close();
    } else {
      release_branch(repository(), workspace.branch());
    }
    if (has_landed) {
      complete_landing(task);
    }
  }

  // The person may have worked here since, without noticing the branch.
  void save_checkout(Workspace& checkout, const std::string& work) const {
    const std::string saved = save_leftovers(checkout, repository().tip_of(m_ground.home_branch).value());
    if (!saved.empty() && (work.empty() || repository().commit(saved).tree != repository().commit(work).tree)) {
      m_ground.journal.warn(
          fmt::format("The checkout held changes that belong to no attempt. They are saved, and "
                      "`git cherry-pick --no-commit {}` brings them back.",
                      saved.substr(0, 10)));
    }
  }

  // What the agent had committed, for when its files are no longer there.
  std::string commits_on(const Workspace& workspace, const TaskRecord& task) const {
    const std::string tip = repository().tip_of(workspace.branch()).value_or(task.unsaved_since);
    return tip == task.unsaved_since ? ""
                                     : squash(repository().git(), task.unsaved_since, tip, unfinished_message(task.id));
  }

  bool is_on_its_branch(const LandingStarted& landing) const {
    return repository().git().is_ancestor(landing.commit,
                                          landing.ref.empty() ? "refs/heads/" + landing.branch : landing.ref);
  }

  // Nothing if the live backlog does not show it, or is that of another branch.
  std::optional<TaskState> state_in_ledger(const TaskRecord& task) const {
    const std::string current = repository().current_branch();
    if (current != m_ground.home_branch && !current.starts_with(k_slot_branches)) {
      return std::nullopt;
    }
    const std::shared_ptr<const Plan> plan = m_ground.ledger.plan();
    const Task* listed = plan->find(task.id);
    return listed == nullptr || listed->title != task.title ? std::nullopt : std::optional(listed->state);
  }

  void complete_landing(const TaskRecord& task) const {
    const LandingStarted& landing = *task.landing;
    const Ledger& ledger = m_ground.ledger;
    if (state_in_ledger(task).value_or(TaskState::done) != TaskState::done) {
      const StateChange done{task.id, TaskState::done, static_cast<int64_t>(task.started),
                             static_cast<int64_t>(m_state.last_event()), landing.commit};
      if (ledger.file().empty()) {
        ledger.record(done);
      } else {
        std::ranges::for_each(ledger.tick(done, task.title, task.saved ? task.saved->notes : Strings()), &Edit::apply);
      }
    }
    release_branch(repository(), task.held ? task.held->branch : "");
    m_ground.journal.record(TaskLanded{task.id, task.title, landing.branch, landing.commit, landing.checked});
  }

  void hold(const TaskRecord& task, const std::string& work) const {
    if (task.landing && !task.landing->provisional && !m_ground.ledger.file().empty()
        && state_in_ledger(task) == TaskState::done) {
      m_ground.ledger.record({task.id, TaskState::open});
    }
    TaskHeld held = task.held.value_or(TaskHeld{.task = task.id, .title = task.title, .target = m_ground.home_branch});
    held.hold = Hold::interrupted;
    held.reason = Halt::interrupted().what();
    held.attempts = task.failed_attempts;
    if (task.failure) {
      held.failure = account_of(task.failure->reason, task.failure->detail);
    }
    if (task.saved) {
      held.notes = task.saved->notes;
    }
    held.finished = task.unsaved_since.empty() && (task.saved ? task.saved->finished : held.finished);
    shelve(repository(), held, work);
    m_ground.journal.record(held);
  }

  const Ground& m_ground;
  const RunState& m_state;
};

// Forgets the branches that the person has deleted.
std::vector<TaskHeld> still_held(const Repository& repository, const RunState& state) {
  std::vector<TaskHeld> held = state.held();
  std::erase_if(held, [&](const TaskHeld& task) {
    const TaskRecord* record = state.find(task.task);
    return task.branch.empty() ? record == nullptr || !record->is_open() || record->title != task.title
                               : !repository.tip_of(task.branch);
  });
  return held;
}

}  // namespace

std::vector<TaskHeld> recover(const RunOptions& options, const Repository& repository, const Store& store,
                              const OpenSource& open_source, const Policies& policies, const Observer& observer) {
  const std::optional<fs::path> latest = store.latest_run();
  if (!latest) {
    return {};
  }
  RunState state = read_run(*latest);
  const bool left_work = std::ranges::any_of(state.tasks(), &TaskRecord::running);
  if (!state.ended() || left_work || repository.current_branch().starts_with(k_slot_branches)) {
    const RunStarted run = state.run();
    Journal journal(*latest, {[&](const Event& event) { state.apply(event); }, observer});
    journal.record(RecoveryStarted{getpid()});
    const fs::path task_file = run.task_file.empty() ? fs::path() : repository.root() / run.task_file;
    const Ledger ledger(open_source(run), run.source, task_file, repository.root());
    const Ground ground{options, repository, store, journal, ledger, policies, run.target};
    Recovery(ground, state).run();
    if (!state.ended()) {
      journal.record(RunEnded{Ending::crashed, "the runner was killed", 1});
    }
  }
  return still_held(repository, state);
}

}  // namespace ralph
