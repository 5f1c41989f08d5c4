// What a running task is doing, told from its steps and its agent's tool calls.
#pragma once

#include "cli/views/terminal.hpp"
#include "journal/run_state.hpp"

namespace ralph {

struct Activity {
  std::string_view label;  // "Reading code", "Testing"...
  Tone tone = Tone::plain;
  std::string subject{};  // The file or the command.
};

constexpr size_t k_widest_activity = 14;

Activity activity_of(const TaskRecord& task, const RunState& state);
Activity activity_of(const ToolCalled& call, const RunStarted& run);

}  // namespace ralph
