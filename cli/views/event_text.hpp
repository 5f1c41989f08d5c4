#pragma once

#include "cli/views/terminal.hpp"
#include "journal/run_state.hpp"

namespace ralph {

struct EventText {
  std::string text;
  Tone tone = Tone::plain;
  bool is_detail = false;  // Shown only with --verbose.
};

// What a person is told of an event, which `state` already includes. Nothing for bookkeeping.
std::optional<EventText> describe(const Event& event, const RunState& state);

// When a step began, what it ran, and how that ended.
std::string heading_of(const Step& step, const TaskRecord& task, bool is_live);

// "$0.42", or "unknown".
std::string cost_text(const Totals& totals);

// "12.3k".
std::string tokens_text(uint64_t tokens);

// The branch that a person knows the work to land on.
std::string target_of(const RunStarted& run);

// "PRD.md on main".
std::string subject_of(const RunStarted& run);

}  // namespace ralph
