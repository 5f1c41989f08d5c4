// From settings to the loop's options and policies.
#pragma once

#include "cli/app.hpp"
#include "cli/inherited_files.hpp"
#include "run/run.hpp"

namespace ralph {

// All but `agent`.
RunOptions run_options(App& app);

InheritedFiles inherited_files(App& app);

Policies make_policies(App& app);

}  // namespace ralph
