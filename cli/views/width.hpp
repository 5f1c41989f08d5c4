// How many columns text takes on a terminal.
#pragma once

#include <string>

namespace ralph {

// Padded with spaces, or cut with an ellipsis, to that many columns.
std::string fit(std::string_view text, size_t columns);

size_t columns_of(std::string_view text);

// The longest start that is no wider.
std::string_view start_within(std::string_view text, size_t columns);

}  // namespace ralph
