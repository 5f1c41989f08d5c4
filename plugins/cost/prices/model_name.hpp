// The many ways in which engines and providers spell one model.
#pragma once

#include <ralph/plugin.hpp>

namespace ralph::prices {

// The spelling by which names are compared: "Claude Opus 4.5" is "claude-opus-4-5".
std::string canonical_name(std::string_view model);

// The canonical names to look a model up by, from the name as given to the name without provider, date and options.
// Only what cannot change the list price is taken off: "-lite", "-fast" and ":free" stay.
Strings lookup_names(std::string_view model);

}  // namespace ralph::prices
