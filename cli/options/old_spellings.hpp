#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ralph {

// For a command or an option of an earlier runner that has another name here: a blank, and a sentence that gives it.
std::optional<std::string> equivalent_of(std::string_view typed);

// The arguments in `argv`. Called through a link that is named as a script which did something other than run the
// backlog with the usual agent, they start with what does that here.
std::vector<std::string> arguments_of(std::span<char* const> argv);

}  // namespace ralph
