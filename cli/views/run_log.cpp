#include "cli/views/run_log.hpp"

#include "cli/views/event_text.hpp"
#include "system/text.hpp"

namespace ralph {

void RunLog::observe(const Event& event, const RunState& state) const {
  if (m_is_json) {
    print_raw(to_json(event) + "\n");
  } else if (const std::optional<EventText> line = describe(event, state); line && (!line->is_detail || m_is_verbose)) {
    print(local_time(event.time, "%H:%M:%S "), Tone::faint);
    print_line(line->text, line->tone);
  }
}

void RunLog::tell(std::string text, bool is_warning) const {
  observe({epoch_seconds(), Notice{std::move(text), is_warning}}, {});
  flush_output();
}

void RunLog::observe_recovery(const Event& event) const {
  if (std::holds_alternative<RecoveryStarted>(event.body)) {
    tell("The last run did not end cleanly. Recovering its work.");
  } else if (const auto* landed = std::get_if<TaskLanded>(&event.body)) {
    tell(fmt::format("{} had landed as {}.", landed->task, landed->commit.substr(0, 7)));
  } else if (const auto* held = std::get_if<TaskHeld>(&event.body); held != nullptr && !held->branch.empty()) {
    tell(fmt::format("The work on {} is kept on {}.", held->task, held->branch));
  } else if (const auto* notice = std::get_if<Notice>(&event.body)) {
    tell(notice->text, notice->warning);
  }
}

}  // namespace ralph
