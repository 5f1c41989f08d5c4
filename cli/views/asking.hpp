// Questions to the person at the terminal.
#pragma once

#include <optional>
#include <string>

namespace ralph {

// Whether a person is there to answer.
bool is_interactive();

// Nothing at the end of the input.
std::optional<std::string> ask(std::string_view question);
bool confirm(std::string_view question);

}  // namespace ralph
