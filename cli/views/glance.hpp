// A run at a glance: a row for each slot, and one for the whole.
#pragma once

#include "cli/views/activity.hpp"
#include "cli/views/progress.hpp"
#include "cli/views/row.hpp"

namespace ralph {

struct BusySlot {
  int slot = 0;
  std::string task;
  std::string title;
  int attempt = 0;
  double started = 0;
  Activity activity;
  Strings recent;  // The agent's last tool calls.
  size_t revision = 0;
};

// A copy of the little that these rows need, so that another thread can draw them.
struct Glance {
  explicit Glance(const RunState& state = {}, bool is_live = true);

  std::vector<BusySlot> busy;
  size_t slots;
  Progress progress;
  Totals totals;
  double started;
  std::string steering;
  std::optional<WaitStarted> wait;
};

// "0:07", "12:30", "1:02:03".
std::string clock_text(double seconds);

// The progress bar, the queue, the cost, and for a live run its ETA.
Row total_row(const Glance& glance, double now, size_t columns, bool is_live = true);

// The countdown, if the run is waiting for a limit.
std::optional<Row> wait_row(const Glance& glance, double now);

// All of them, within that size.
Rows footer_rows(const Glance& glance, double now, Size size);

}  // namespace ralph
