#pragma once

#include "cli/app.hpp"

namespace ralph {

// Takes `[AGENT-COMMAND] [N|auto] [FEATURE]`, as earlier runners do, into the settings.
void take_short_forms(App& app);

}  // namespace ralph
