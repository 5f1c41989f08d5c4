#pragma once

#include "cli/checkout.hpp"
#include "cli/custody.hpp"
#include "cli/passed_over.hpp"
#include "cli/preparation.hpp"
#include "cli/views/console.hpp"
#include "run/loop.hpp"

namespace ralph {

// Runs the backlog of the current checkout once and prints how it went. `origin` is the person's own checkout.
RunEnded launch(App& app, const Custody& custody, const fs::path& origin, Console& console,
                PassedOver* passed_over = nullptr);

}  // namespace ralph
