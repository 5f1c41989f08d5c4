#pragma once

#include "cli/checkout.hpp"
#include "cli/views/console.hpp"
#include "run/loop.hpp"

namespace ralph {

// All that a run needs, read and checked. Making one changes nothing.
struct Preparation {
  Preparation(App& app, std::unique_ptr<Ledger> backlog);

  std::unique_ptr<Ledger> ledger;
  RunOptions options;
  Policies policies;
  Prompts prompts;
  Engines engines;
  Budget budget;
};

// Whether agents and checks will be confined. With a journal, says so if they should be and cannot.
bool can_confine(const RunOptions& options, Journal* journal);

// The checks that hold for every task.
Strings common_checks(const Preparation& prepared, const Backlog& backlog, const fs::path& folder);

// In a run's folder: what its command line gave that `retry` and `merge` repeat, as OPTION=VALUE entries.
constexpr const char* k_options_file = "options";

// The tasks that a watch does not try again, as they were when they were put down.
using PassedOver = std::map<std::string, Task>;

// Runs the backlog of the current checkout once and prints how it went. `origin` is the person's own checkout.
RunEnded launch(App& app, const Custody& custody, const fs::path& origin, Console& console,
                PassedOver* passed_over = nullptr);

}  // namespace ralph
