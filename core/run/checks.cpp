#include "run/checks.hpp"

#include <algorithm>

#include "run/leftovers.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

void add_new(std::vector<Check>& checks, const std::vector<Check>& more) {
  for (const Check& check : more) {
    if (std::ranges::find(checks, check.command, &Check::command) == checks.end()) {
      checks.push_back(check);
    }
  }
}

std::vector<Check> as_checks(const Strings& commands, Check::Origin origin) {
  std::vector<Check> checks;
  for (const std::string& command : commands) {
    checks.push_back({one_line(command, 60), command, origin});
  }
  return checks;
}

Check renamed(Check check, std::string_view suffix) {
  check.name += suffix;
  return check;
}

}  // namespace

std::vector<Check> checks_for(const RunOptions& options, const Backlog& backlog, const Task& task,
                              const std::vector<Check>& detected) {
  std::vector<Check> checks = options.checks;
  add_new(checks, as_checks(backlog.checks, Check::Origin::named));
  add_new(checks, as_checks(task.verify, Check::Origin::task));
  add_new(checks, detected);
  return checks;
}

std::vector<Check> detect_checks(const Policies& policies, const fs::path& folder) {
  std::vector<Check> checks;
  for (const std::unique_ptr<Policy>& policy : policies) {
    add_new(checks, policy->detect_checks(folder));
  }
  return checks;
}

void prepare(Run& run, Workspace& workspace) {
  for (const std::unique_ptr<Policy>& policy : run.policies) {
    policy->prepare(run, workspace);
  }
}

void Checks::learn_from(const Policies& policies, const fs::path& folder) {
  const std::vector<Check> found = detect_checks(policies, folder);
  const std::lock_guard lock(m_mutex);
  add_new(m_learnt, found);
  for (const Check& check : found) {
    m_history[check.command].on_target = true;
  }
}

std::vector<Check> Checks::detected(const Policies& policies, const fs::path& folder) const {
  const std::vector<Check> found = detect_checks(policies, folder);
  const std::lock_guard lock(m_mutex);
  std::vector<Check> checks = m_learnt;
  add_new(checks, found);
  return checks;
}

Checks::History Checks::history_of(const Check& check) const {
  const std::lock_guard lock(m_mutex);
  const auto found = m_history.find(check.command);
  return found == m_history.end() ? History() : found->second;
}

bool Checks::is_excusable(const Check& check) const {
  const History history = history_of(check);
  return check.origin == Check::Origin::detected && history.on_target && !history.has_passed;
}

std::optional<Failure> Checks::run_check(Run& run, const Site& site, const std::string& task, const Check& check,
                                         const std::stop_token& stop) {
  const auto turn = run.options.serial_checks ? std::unique_lock(m_one_at_a_time) : std::unique_lock<std::mutex>();
  const std::string log = run.journal.name_log(task, check.name) + ".log";
  run.journal.record(CheckStarted{task, check.name, check.command, log});
  const Instant started = now();
  const Completed completed = run_logged(site.program({"/bin/sh", "-c", check.command}), run.journal.folder() / log,
                                         run.options.check_timeout, stop);
  const CheckResult result = stop.stop_requested() ? CheckResult::cancelled
                             : completed.ok()      ? CheckResult::passed
                                                   : CheckResult::failed;
  run.journal.record(CheckEnded{task, check.name, result, Seconds(now() - started).count()});
  if (run.stop.stop_requested()) {
    throw Halt::interrupted();
  }
  if (result == CheckResult::passed) {
    return std::nullopt;
  }
  require_disk_space(site.folder);
  const std::string how = completed.timed_out ? "ran for more than " + duration_text(run.options.check_timeout.count())
                                              : fmt::format("failed with status {}", completed.status);
  return Failure{
      fmt::format("the check `{}` {}{}", one_line(check.command, 100), how, site.denial_hint(completed.output)),
      fmt::format("The end of its output (all of it is in {}):\n\n{}", (run.journal.folder() / log).string(),
                  fenced(printable(tail_of(completed.output, 2500))))};
}

CheckReport Checks::examine(Run& run, Workspace& workspace, const std::string& task, const std::vector<Check>& checks,
                            const std::stop_token& stop) {
  CheckReport report{workspace.repository().resolve("HEAD").value()};
  if (checks.empty()) {
    return report;
  }
  prepare(run, workspace);
  workspace.hand_over();
  for (const Check& check : checks) {
    if (&check != checks.data()) {  // A check must not pass thanks to what another has fixed or generated.
      restore_tracked_files(workspace);
    }
    if (std::optional<Failure> failure = run_check(run, workspace.site(), task, check, stop)) {
      report.failed.push_back({check, std::move(*failure)});
      if (stop.stop_requested() || !is_excusable(check)) {
        break;
      }
    } else {
      report.passed.push_back(check.command);
      const std::lock_guard lock(m_mutex);
      m_history[check.command].works_here |= workspace.folder() != run.origin;
    }
  }
  discard_leftovers(workspace, report.commit);
  return report;
}

std::optional<Failure> Checks::blame(Run& run, Workspace& workspace, const std::string& task, const CheckReport& report,
                                     const std::string& base) {
  for (const auto& [check, failure] : report.failed) {
    const bool suspect_worktree =
        workspace.folder() != run.origin && check.origin != Check::Origin::task && !history_of(check).works_here;
    if (!(is_excusable(check) || suspect_worktree) || !fails_at(run, workspace, task, check, base)) {
      return failure;
    }
    if (suspect_worktree) {
      require_failure_in_checkout(run, workspace, task, check);
    }
    if (!is_excusable(check)) {
      return failure;
    }
    run.journal.record(CheckEnded{task, check.name, CheckResult::excused});
  }
  workspace.reset_to(report.commit);
  return std::nullopt;
}

bool Checks::fails_at(Run& run, Workspace& workspace, const std::string& task, const Check& check,
                      const std::string& base) {
  if (history_of(check).fails_at.contains(base)) {
    return true;
  }
  workspace.reset_to(base);
  prepare(run, workspace);
  workspace.hand_over();
  const bool fails =
      run_check(run, workspace.site(), task, renamed(check, " (without the change)"), run.stop).has_value();
  discard_leftovers(workspace, base);
  const std::lock_guard lock(m_mutex);
  History& history = m_history[check.command];
  if (fails) {
    history.fails_at.insert(base);
  } else {
    history.has_passed = true;
    history.works_here |= workspace.folder() != run.origin;
  }
  return fails;
}

void Checks::require_failure_in_checkout(Run& run, const Workspace& workspace, const std::string& task,
                                         const Check& check) {
  const Site checkout = make_site(run.repository, run.origin, run.options, run.secrets, run.confined);
  if (!run_check(run, checkout, task, renamed(check, " (in the checkout)"), run.stop)) {
    throw Halt(Ending::error,
               fmt::format("the check `{}` passes in your checkout, but fails in the worktree {} even without the "
                           "task's change.\nIt needs something that is not committed. List the ignored files that it "
                           "needs in `.worktreeinclude`, or give the command that installs them as `setup:` in "
                           ".ralph/config.yaml.",
                           check.command, workspace.folder().string()));
  }
  const std::lock_guard lock(m_mutex);
  m_history[check.command].works_here = true;
}

void Checks::landed(const CheckReport& report, const std::string& commit) {
  const std::lock_guard lock(m_mutex);
  for (const std::string& command : report.passed) {
    m_history[command].has_passed = true;
  }
  for (const CheckReport::Failed& excused : report.failed) {
    m_history[excused.check.command].fails_at = {commit};
  }
}

}  // namespace ralph
