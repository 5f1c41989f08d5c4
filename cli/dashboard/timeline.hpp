#pragma once

#include "journal/run_state.hpp"

namespace ralph::dashboard {

// One step, or several in a row that are too short to tell apart.
struct Span {
  double from = 0;
  double to = 0;  // 0 while it runs.
  size_t steps = 1;
  size_t failures = 0;
  const TaskRecord* task = nullptr;  // That of the first step.
  size_t step = 0;
};

// For each slot, what it did between the two times. However long the run, the spans are few enough to draw.
std::vector<std::vector<Span>> timeline_of(const RunState& state, double from, double to, bool is_live);

}  // namespace ralph::dashboard
