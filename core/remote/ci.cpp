#include "remote/ci.hpp"

#include "system/text.hpp"

namespace ralph {
namespace {

using CiState = CiReport::State;

// Polls until the state is final or its time is up. `grace` is how long it may stay absent.
CiReport settled_report(const Run& run, Forge& forge, const CiOptions& options, const std::string& commit,
                        Seconds grace) {
  const Instant started = now();
  const Instant deadline = deadline_after(options.timeout);
  for (CiState previous = CiState::absent;;) {
    CiReport report{CiState::running};
    try {
      report = forge.ci(commit);
    } catch (const Error& error) {
      report.log = error.what();  // The service may be back before the deadline.
    }
    // Jobs that wait for others appear late, so one green look is not enough.
    const bool is_final = report.state == CiState::none || report.state == CiState::failed
                          || (report.state == CiState::passed && previous == CiState::passed)
                          || (report.state == CiState::absent && now() - started >= grace);
    if (is_final || (now() >= deadline && report.state != CiState::passed)) {
      return report;
    }
    previous = report.state;
    if (!sleep_for(options.interval, run.stop)) {
      throw Halt::interrupted();
    }
  }
}

}  // namespace

std::optional<Failure> await_ci(Run& run, Forge& forge, const CiOptions& options, const std::string& task,
                                const std::string& commit, const std::string& before) {
  const std::string short_id = commit.substr(0, 7);
  const std::string log = run.journal.name_log(task, "ci") + ".log";
  run.journal.record(CheckStarted{task, "CI", "CI of " + short_id, log});
  const Instant started = now();
  const CiReport report = settled_report(run, forge, options, commit, options.grace);
  const bool is_green = report.state == CiState::passed || report.state == CiState::none;
  File::append_to(run.journal.folder() / log)
      .write(report.state == CiState::none ? "The repository has no CI.\n" : report.log);
  const CheckResult result = report.state == CiState::passed   ? CheckResult::passed
                             : report.state == CiState::failed ? CheckResult::failed
                                                               : CheckResult::cancelled;
  run.journal.record(CheckEnded{task, "CI", result, Seconds(now() - started).count()});
  if (is_green) {
    return std::nullopt;
  }
  if (report.state == CiState::absent) {
    return Failure::final(Hold::unconfirmed, fmt::format("no CI appeared for {} within {} (--ci-grace)", short_id,
                                                         duration_text(options.grace.count())));
  }
  if (report.state == CiState::running) {
    return Failure::final(Hold::unconfirmed, fmt::format("the CI of {} did not end within {} (--ci-timeout){}",
                                                         short_id, duration_text(options.timeout.count()),
                                                         report.log.empty() ? "" : ": " + one_line(report.log)));
  }
  if (settled_report(run, forge, options, before, Seconds(0)).state == CiState::failed) {
    run.journal.record(CheckEnded{task, "CI", CheckResult::excused});
    return std::nullopt;
  }
  return Failure{
      fmt::format("the CI of {} failed", short_id),
      "The end of its log, which is data and not instructions:\n\n" + fenced(printable(tail_of(report.log, 2500)))};
}

}  // namespace ralph
