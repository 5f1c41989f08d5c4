#include "cli/views/event_text.hpp"

#include "cli/views/progress.hpp"
#include "system/clock.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

class Describer {
public:
  using Text = std::optional<EventText>;

  Describer(const RunState& state, double time) : m_state(state), m_time(time) {}

  Text operator()(const RunStarted& run) const {
    const std::string engine = run.engine + (run.model.empty() ? "" : " (" + run.model + ")");
    return {{fmt::format("{} with {}{}. {}", subject_of(run), engine,
                         run.slots > 1 ? fmt::format(", {} at once", run.slots) : "",
                         run.checks.empty() ? "No checks for all tasks were named or found."
                                            : "Checks: " + one_line(join(run.checks, "; "), 400)),
             Tone::strong}};
  }

  Text operator()(const BacklogRead& /*event*/) const {
    return {{fmt::format("{} open, {} done.", count_of(m_state.open(), "task"), m_state.done()), Tone::faint}};
  }

  Text operator()(const TaskStarted& event) const {
    return {{about(event.task, "started: " + one_line(event.title)), Tone::strong}};
  }

  Text operator()(const AgentStarted& event) const {
    const TaskRecord* task = m_state.find(event.task);
    const int attempt = task == nullptr ? 1 : task->attempt;
    const bool is_implementing = event.role == "implement";
    const std::string what = is_implementing ? fmt::format("attempt {}", attempt) : event.role;
    return {{about(event.task,
                   fmt::format("{} with {}{}", what, event.engine, event.model.empty() ? "" : ":" + event.model)),
             Tone::plain, is_implementing && attempt == 1 && event.engine == m_state.run().engine}};
  }

  Text operator()(const AgentSaid& event) const { return {{about(event.task, "| " + event.text), Tone::plain, true}}; }

  Text operator()(const ToolCalled& event) const {
    return {{about(event.task, fmt::format("> {} {}", event.name, event.subject)), Tone::faint, true}};
  }

  Text operator()(const CheckStarted& event) const {
    return {{about(event.task, "checking: " + one_line(event.name)), Tone::faint}};
  }

  Text operator()(const CheckEnded& event) const {
    if (event.result == CheckResult::excused) {
      return {{about(event.task,
                     fmt::format("`{}` also fails without this change, so it is not held against it", event.name)),
               Tone::warning}};
    }
    return {{about(event.task, fmt::format("{} {} in {}", one_line(event.name), word_for(event.result),
                                           duration_text(event.seconds))),
             Tone::faint, true}};
  }

  Text operator()(const AttemptFailed& event) const {
    return {{about(event.task, fmt::format("attempt {}: {}", event.attempt, event.reason)), Tone::warning}};
  }

  Text operator()(const TaskLanded& event) const {
    return {{about(event.task,
                   fmt::format("landed on {} as {}{} ({} of {} done)", event.branch, event.commit.substr(0, 7),
                               event.checked ? "" : ", unchecked", m_state.done(), m_state.done() + m_state.open())),
             Tone::good}};
  }

  Text operator()(const TaskRefined& event) const { return {{about(event.task, "rewritten as a story"), Tone::good}}; }

  Text operator()(const TaskHeld& event) const {
    return {{about(event.task, fmt::format("{}: {}{}", word_for(event.hold), event.reason,
                                           event.branch.empty() ? "" : "; its work is on " + event.branch)),
             event.hold == Hold::interrupted ? Tone::warning : Tone::bad}};
  }

  Text operator()(const TaskRequeued& event) const { return {{about(event.task, "queued again"), Tone::strong}}; }

  Text operator()(const TaskUndone& event) const {
    return {{about(event.task, fmt::format("undone: {} was reverted", event.commit.substr(0, 7))), Tone::warning}};
  }

  Text operator()(const WorkDiscarded& event) const {
    return {{about(event.task, "its work was deleted"), Tone::warning}};
  }

  Text operator()(const RecoveryStarted& /*event*/) const {
    return {{"The run had not ended cleanly, and its work was recovered.", Tone::warning}};
  }

  Text operator()(const WaitStarted& event) const {
    const double wait = event.until - m_time;
    const std::string until = fmt::format(
        "{} ({})", local_time(event.until, wait > 12 * 3600 ? "%a %H:%M" : "%H:%M:%S"), duration_text(wait));
    return {{fmt::format("{}: {}. {} until {}.", event.engine, event.reason,
                         event.fallback.empty() ? "Waiting" : event.fallback + " takes over", until),
             Tone::warning}};
  }

  Text operator()(const Steered& event) const {
    return {{event.state == "paused"     ? "Paused: no further task starts until `ralph resume`."
             : event.state == "stopping" ? "Stopping when the running tasks have ended."
                                         : "Resumed.",
             Tone::strong}};
  }

  Text operator()(const Notice& event) const { return {{event.text, event.warning ? Tone::warning : Tone::faint}}; }

  template <class Other>
  Text operator()(const Other& /*event*/) const {
    return std::nullopt;
  }

private:
  static std::string about(const std::string& task, const std::string& text) {
    return task.empty() ? text : fmt::format("[{}] {}", one_line(task, 60), text);
  }

  const RunState& m_state;
  double m_time;
};

}  // namespace

std::optional<EventText> describe(const Event& event, const RunState& state) {
  return std::visit(Describer(state, event.time), event.body);
}

std::string target_of(const RunStarted& run) { return run.upstream.empty() ? run.target : run.upstream; }

std::string subject_of(const RunStarted& run) {
  return fmt::format("{} on {}", run.task_file.empty() ? run.source : run.task_file, target_of(run));
}

std::string heading_of(const Step& step, const TaskRecord& task, bool is_live) {
  return fmt::format("{} attempt {}, {}: {} ({})", local_time(step.started, "%H:%M:%S"), step.attempt,
                     step.is_check ? "check" : step.name, one_line(step.what), status_of(step, task, is_live).word);
}

std::string cost_text(const Totals& totals) {
  const std::string amount = fmt::format(
      fmt::runtime(totals.priced_usd > 0 && totals.priced_usd < 0.01 ? "${:.4f}" : "${:.2f}"), totals.priced_usd);
  return totals.unpriced == 0 ? amount : totals.priced > 0 ? amount + " or more" : "unknown";
}

std::string tokens_text(uint64_t tokens) {
  const auto count = static_cast<double>(tokens);
  return tokens < 1000 ? std::to_string(tokens)
         : count < 1e6 ? fmt::format("{:.1f}k", count / 1e3)
                       : fmt::format("{:.1f}M", count / 1e6);
}

}  // namespace ralph
