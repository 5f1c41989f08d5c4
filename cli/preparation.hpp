#pragma once

#include "cli/app.hpp"
#include "run/run.hpp"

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

}  // namespace ralph
