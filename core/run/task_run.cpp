#include "run/task_run.hpp"

#include "run/draft_commit.hpp"
#include "run/leftovers.hpp"
#include "run/refinement.hpp"
#include "run/shelf.hpp"
#include "run/trailers.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

using Verdict = Signals::Verdict;

// Other tasks can land while a conflict is being resolved, and cause another.
constexpr int k_most_resolutions = 3;

Failure refusal_of(const std::vector<Refusal>& refusals) {
  constexpr size_t k_most_listed = 20;
  std::string list;
  for (const Refusal& refusal : std::span(refusals).first(std::min(refusals.size(), k_most_listed))) {
    list += fmt::format("- `{}` {}\n", refusal.path, refusal.reason);
  }
  const std::string more = refusals.size() > 1 ? fmt::format(" (and {} more)", refusals.size() - 1) : "";
  return {fmt::format("`{}` {}{}", one_line(refusals[0].path), refusals[0].reason, more),
          "These cannot be committed. Undo the change, delete the file, or add it to `.gitignore`:\n\n" + list};
}

// The tasks and other commits between two commits that touched the files.
std::string intent_of_landed(const Run& run, const Plan& plan, const std::string& range, const Strings& files) {
  Strings log{"--literal-pathspecs",
              "log",
              "-5",
              "-z",
              "--no-show-signature",
              fmt::format("--format=%s%n%(trailers:key={},valueonly)", k_task_trailer),
              range,
              "--"};
  log.insert(log.end(), files.begin(), files.begin() + std::min<ptrdiff_t>(std::ssize(files), 100));
  std::string intent;
  for (const std::string& entry : run.repository.git().paths(log)) {
    const std::vector<std::string_view> lines = split(entry, '\n');
    const Task* task = lines.size() > 1 ? plan.find(trim(lines[1])) : nullptr;
    intent += task == nullptr ? fmt::format("# Landed first: {}\n\n", trim(entry))
                              : std::string(head_of(describe_task(*task, "Landed first: task"), 3000)) + "\n\n";
  }
  return intent;
}

}  // namespace

std::string commit_subject(const std::string& pattern, const Task& task) {
  return Template(pattern, {"id", "title"}, "commit_message")
      .render({{"id", one_line(task.id)}, {"title", one_line(task.title)}});
}

std::string account_of(const std::string& reason, const std::string& detail) {
  return fmt::format("The last attempt did not land: {}.\n\n{}", reason, detail);
}

TaskRun::TaskRun(Run& run, Workspace& workspace, Iterations& iterations, const Start& start)
    : m_run(run),
      m_workspace(workspace),
      m_iterations(iterations),
      m_plan(start.plan),
      m_task(start.task),
      m_delivery(run, workspace, m_plan->backlog(), m_task),
      m_state(start.earlier.value_or(TaskHeld{.task = m_task.id, .title = m_task.title, .target = run.home_branch})),
      m_started_at(static_cast<int64_t>(epoch_seconds())),
      m_has_iteration(start.needs_iteration()),
      m_pushed(start.pushed) {
  m_state.attempts = m_state.hold == Hold::interrupted ? m_state.attempts : 0;
}

TaskRun::Result TaskRun::run() noexcept {
  Result result;
  std::optional<Failure> failure;
  try {
    failure = pursue();
  } catch (const Halt& halt) {
    result.halt = halt;
  } catch (const std::exception& error) {
    result.halt.emplace(Ending::error, error.what());
  }
  try {
    if (result.halt && m_delivery.is_in_doubt()) {
      m_workspace.abandon();
    } else if (result.halt || failure) {
      result.held = put_down(failure.value_or(Failure::final(Hold::interrupted, Halt::interrupted().what())));
    }
  } catch (const std::exception& error) {
    m_workspace.abandon();
    result.halt =
        result.halt && result.halt->ending() == Ending::error ? *result.halt : Halt(Ending::error, error.what());
  }
  result.is_pushed = m_delivery.is_pushed() || !m_pushed.empty();
  return result;
}

std::optional<Failure> TaskRun::pursue() {
  m_run.journal.record(TaskStarted{m_task.id, m_task.title, m_workspace.slot(), m_workspace.folder()});
  m_workspace.open(m_run);
  m_workspace.begin_task();
  if (std::optional<Failure> failure = m_run.destination.begin(m_run, m_workspace, *m_plan, m_task)) {
    return failure;
  }
  take_up_earlier_work();
  while (true) {
    std::optional<Failure> failure = attempt();
    if (!failure) {
      return std::nullopt;
    }
    if (m_run.stop.stop_requested()) {
      throw Halt::interrupted();
    }
    if (failure->hold == Hold::waiting || failure->hold == Hold::unconfirmed || failure->hold == Hold::interrupted) {
      return failure;
    }
    m_state.failure = account_of(failure->reason, failure->detail);
    m_run.journal.record(AttemptFailed{m_task.id, ++m_state.attempts, failure->reason, failure->detail});
    const bool is_last = failure->is_final || m_state.attempts > m_run.options.max_retries;
    m_starts_over = failure->hold == Hold::conflict;
    m_state.finished = is_last && m_starts_over;
    if (is_last) {
      return failure;
    }
    sleep_for(m_run.options.retry_delay, m_run.stop);
    if (m_workspace.is_checkout() && !m_is_unsaved) {  // The person may have edited it meanwhile.
      discard_leftovers(m_workspace, m_workspace.repository().resolve("HEAD").value());
    }
  }
}

void TaskRun::take_up_earlier_work() {
  const std::string tip = m_run.destination.tip(m_task);
  if (!m_pushed.empty() && !m_run.repository.git().is_ancestor(m_pushed, tip)) {
    m_pushed.clear();
  }
  m_work = m_pushed;
  if (!m_state.branch.empty() && m_run.repository.tip_of(m_state.branch)) {
    m_work = work_on(m_run.repository, m_state.branch, tip);
    m_may_have_markers = true;
  }
  m_state.finished = !m_work.empty() && (m_state.finished || !m_pushed.empty())
                     && !has_trailer(m_run.repository.commit(m_work).message, k_work_trailer, m_task.id);
  if (!m_work.empty()) {
    save_work(m_state.finished);  // Recovery may find its branch gone, if it was being renamed.
  }
  if (m_state.finished) {
    check_out({});  // To learn the checks of what has landed.
  }
}

std::optional<Failure> TaskRun::attempt() {
  if (m_task.is_rough) {
    return refine(m_run, m_workspace, m_task, m_state.attempts + 1, m_state.failure);
  }
  if (!m_pushed.empty()) {
    return m_delivery.take_over(std::exchange(m_pushed, ""), {m_started_at, m_state.notes, m_state.branch});
  }
  const std::optional<Failure> failure = m_state.finished ? std::nullopt : implement();
  return failure ? failure : deliver();
}

// Resets the workspace to the newest landed state, with `work` on top of it as uncommitted changes.
Strings TaskRun::check_out(const std::string& work) {
  m_base = m_run.destination.tip(m_task);
  m_workspace.reset_to(m_base);
  m_run.checks.learn_from(m_run.policies, m_workspace.folder());
  prepare(m_run, m_workspace);
  Strings conflicts = work.empty() ? Strings() : m_workspace.apply(work);
  m_may_have_markers |= !conflicts.empty();
  return conflicts;
}

std::optional<Failure> TaskRun::implement() {
  m_state.finished = false;
  if (m_run.stop.stop_requested()) {
    throw Halt::interrupted();
  }
  if (!std::exchange(m_has_iteration, false)) {
    m_iterations.take();
  }
  if (m_starts_over) {
    save_to_reflog(m_workspace.git(), m_work, "conflicting work on " + m_task.id);
  }
  const Strings conflicts = m_is_unsaved ? Strings() : check_out(m_starts_over ? "" : m_work);
  m_run.journal.record(AttemptStarted{m_task.id, m_state.attempts + 1, m_base});
  m_is_unsaved = true;
  const Reply reply = ask("implement", situation(conflicts));
  const Harvest found = harvest(m_workspace, m_base);
  for (const Strings& notes : {found.findings.notes, reply.signals.notes}) {
    std::ranges::copy_if(notes, std::back_inserter(m_state.notes),
                         [&](const std::string& note) { return !contains(m_state.notes, note); });
  }
  if (std::optional<Failure> failure =
          lack_of_claim(reply, m_workspace.site(), found.findings.ticked.contains(m_task.id))) {
    require_disk_space(m_workspace.folder());
    return failure;
  }
  if (found.changes.empty() && found.refusals.empty() && found.trouble.empty()
      && reply.signals.verdict != Verdict::already_done) {
    return Failure{
        "the agent said that it was done, but changed nothing" + m_workspace.site().denial_hint(reply.message),
        "Changes to the task file, the progress file, `.ralph/` and ignored files do not count."};
  }
  std::optional<Failure> failure = commit(found);
  return failure ? failure : pass_gates(found, reply.signals.reason);
}

Reply TaskRun::ask(const std::string& role, const std::string& situation) {
  const int attempt = m_state.attempts + 1;
  Variables values = task_variables(m_task);
  values.insert({{"checks", checks_section(m_delivery.checks())},
                 {"context", shared_context(m_run.ledger, m_plan->backlog(), m_run.policies)},
                 {"situation", situation},
                 {"attempt", std::to_string(attempt)}});
  m_workspace.hand_to_agent();
  return m_run.agents.ask({role, m_task, attempt, m_workspace.site(),
                           compose_prompt(m_run.prompts, role, m_run.ledger, m_run.home_branch, std::move(values))});
}

std::string TaskRun::situation(const Strings& conflicts) const {
  std::string earlier;
  if (m_starts_over) {
    earlier = fmt::format("The task is being redone on the newer code. `git show {}` shows the earlier work.", m_work);
  } else if (!m_work.empty() || m_state.attempts > 0) {
    earlier = "Whatever was done for this task so far is in your working tree: see `git diff HEAD`. Continue from it.";
  }
  if (!conflicts.empty()) {
    earlier +=
        " It conflicts with work that has landed since, so first resolve the markers in: " + some_of(conflicts, 20);
  }
  return section("Earlier work", earlier) + section("What went wrong", m_state.failure);
}

std::optional<Failure> TaskRun::commit(const Harvest& found) {
  if (!found.trouble.empty()) {
    return Failure{"git could not add its files: " + one_line(found.trouble), fenced(found.trouble)};
  }
  if (!found.refusals.empty()) {
    return refusal_of(found.refusals);
  }
  m_may_have_markers |= found.folded_with_conflicts;
  if (const Strings marked = m_may_have_markers ? files_with_markers(m_workspace.git(), m_base) : Strings();
      !marked.empty()) {
    return Failure{"conflict markers are left in " + some_of(marked)};
  }
  const std::string message = fmt::format("{}\n\n{}\n", commit_subject(m_run.options.commit_message, m_task),
                                          trailer(k_task_trailer, m_task.id));
  auto committed = commit_staged(m_run, m_workspace, m_task.id, message);
  if (auto* failure = std::get_if<Failure>(&committed)) {
    return std::move(*failure);
  }
  m_work = std::get<std::string>(committed);
  m_is_unsaved = m_starts_over = m_may_have_markers = false;
  return std::nullopt;
}

void TaskRun::save_work(bool finished) {
  m_state.finished = finished;
  m_run.journal.record(WorkSaved{m_task.id, m_work, finished, m_state.notes});
}

std::optional<Failure> TaskRun::pass_gates(const Harvest& found, const std::string& claim) {
  const std::vector<Check> checks = m_delivery.checks();
  const Submission work{m_task, m_workspace, m_state.attempts + 1, m_base, m_work, found.changes, checks, claim};
  for (const std::unique_ptr<Policy>& policy : m_run.policies) {
    const std::string concern = policy->concern(m_run, work);
    if (concern.empty()) {
      continue;
    }
    save_work(false);
    std::optional<Failure> failure = m_delivery.precheck(m_work);
    if (!failure) {
      m_workspace.hand_to_agent();
      failure = policy->judge(m_run, work, concern);
      discard_leftovers(m_workspace, m_work);
    }
    if (failure) {
      return failure;
    }
  }
  save_work(true);
  return std::nullopt;
}

std::optional<Failure> TaskRun::deliver() {
  for (int resolutions = 0;; ++resolutions) {
    std::optional<Failure> failure = m_delivery.deliver(m_work, {m_started_at, m_state.notes, m_state.branch});
    if (!failure || failure->hold != Hold::conflict || resolutions == k_most_resolutions) {
      return failure;
    }
    if (const std::optional<Failure> unresolved = resolve_conflicts()) {
      save_leftovers(m_workspace, m_base);
      return Failure{fmt::format("{}, and that was not resolved: {}", failure->reason, unresolved->reason),
                     {},
                     Hold::conflict,
                     unresolved->is_final && unresolved->hold == Hold::failed};
    }
  }
}

std::optional<Failure> TaskRun::resolve_conflicts() {
  const Strings conflicts = check_out(m_work);
  if (conflicts.empty()) {
    return std::nullopt;
  }
  const std::string range = m_run.repository.commit(m_work).parent + ".." + m_base;
  const Reply reply = ask("resolve", intent_of_landed(m_run, *m_run.ledger.plan_patiently(m_run.stop), range, conflicts)
                                         + section("Files with conflicts", some_of(conflicts, 100)));
  const Harvest found = harvest(m_workspace, m_base);
  if (std::optional<Failure> failure = lack_of_claim(reply, m_workspace.site())) {
    return failure;
  }
  if (found.changes.empty()) {
    return Failure{"nothing of the task's work was left"};
  }
  const std::string before = m_work;
  std::optional<Failure> failure = commit(found);
  if (!failure && (failure = pass_gates(found, ""))) {
    m_work = before;
    save_work(true);
  }
  return failure;
}

TaskHeld TaskRun::put_down(const Failure& failure) {
  m_state.hold = failure.hold;
  m_state.reason = failure.reason;
  if (m_is_unsaved) {
    const std::string latest = snapshot(m_workspace, m_base, m_task.id);
    m_work = latest.empty() ? m_work : latest;
  } else if (m_workspace.was_handed_over()) {
    save_leftovers(m_workspace);
  }
  shelve(m_run.repository, m_state, m_work);
  m_run.journal.record(m_state);
  m_workspace.end_task();
  if (failure.hold != Hold::interrupted) {
    m_run.ledger.log_activity(m_task.id, "blocked", failure.reason);
  }
  return m_state;
}

}  // namespace ralph
