#pragma once

#include "cli/app.hpp"
#include "run/ledger.hpp"

namespace ralph {

// The backlog that the options name, or else the one in the usual places. Throws if there is none, or several.
std::unique_ptr<Ledger> open_ledger(App& app);

// An instance of a source that keeps its tasks itself.
std::unique_ptr<Source> open_service(App& app, const std::string& name);

// The task files in the usual places of a project, of the best rank that has any. They may be malformed.
std::vector<fs::path> usual_task_files(App& app, const fs::path& folder);

// The other files in the usual places that have open tasks.
Strings other_open_backlogs(App& app, const Ledger& taken);

// Throws, with the nearest id, if there is no such task.
const Task& task_named(const Plan& plan, const Ledger& ledger, const std::string& id);

}  // namespace ralph
