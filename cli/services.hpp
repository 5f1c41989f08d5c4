#pragma once

#include "cli/app.hpp"
#include "run/run.hpp"

namespace ralph {

// Adds the services that the options ask for. Starts nothing, but throws if one could not be started.
void add_services(App& app, Policies& policies);

}  // namespace ralph
