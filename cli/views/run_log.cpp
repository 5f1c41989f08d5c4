#include "cli/views/run_log.hpp"

#include "cli/views/event_text.hpp"
#include "system/text.hpp"

namespace ralph {

void RunLog::observe(const Event& event, const RunState& state) const {
  if (m_config.flag("json")) {
    print_raw(to_json(event) + "\n");
  } else if (const std::optional<EventText> line = describe(event, state);
             line && (!line->is_detail || m_config.flag("verbose"))) {
    print(local_time(event.time, "%H:%M:%S "), Tone::faint);
    print_line(line->text, line->tone);
  }
  flush_output();
}

void RunLog::observe_recovery(const Event& event) const {
  if (const auto* landed = std::get_if<TaskLanded>(&event.body)) {
    observe({event.time, Notice{fmt::format("{} had landed as {}.", landed->task, landed->commit.substr(0, 7))}}, {});
  } else if (const auto* held = std::get_if<TaskHeld>(&event.body); held != nullptr && !held->branch.empty()) {
    observe({event.time, Notice{fmt::format("The work on {} is kept on {}.", held->task, held->branch)}}, {});
  } else if (std::holds_alternative<Notice>(event.body)) {
    observe(event, {});
  }
}

}  // namespace ralph
