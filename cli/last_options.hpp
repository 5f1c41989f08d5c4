// What `retry`, `merge` and `undo` repeat of the last run's command line.
#pragma once

#include "cli/app.hpp"
#include "run/ledger.hpp"

namespace ralph {

// Keeps the command line in the run's folder, but for what belongs to that one run: its tasks, its limits, and how it
// was shown.
void remember_options(App& app, const Ledger& ledger, const fs::path& run_folder);

// Takes up the options of the latest run that the command line does not give, so that its work is done and checked
// as that run would have.
void repeat_last_run(App& app);

}  // namespace ralph
