#pragma once

#include <optional>
#include <string>

namespace ralph {

// For a command or an option of an earlier runner that has another name here: a blank, and a sentence that gives it.
std::optional<std::string> equivalent_of(std::string_view typed);

}  // namespace ralph
