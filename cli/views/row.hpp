// Lines that are drawn in place, by the live view and the monitor.
#pragma once

#include <vector>

#include "cli/views/terminal.hpp"
#include "cli/views/width.hpp"

namespace ralph {

struct Span {
  std::string text;
  Tone tone = Tone::plain;
};

using Row = std::vector<Span>;
using Rows = std::vector<Row>;

size_t columns_of(const Row& row);

// Padded with spaces, or cut with an ellipsis, to that many columns.
Row fit(Row row, size_t columns);

Row operator+(Row left, const Row& right);

// With `right` against the right edge. What does not fit is cut from `left`.
Row justified(Row left, const Row& right, size_t columns);

// The lines of a text, broken so that none is wider than `columns`.
Rows wrapped(std::string_view text, size_t columns, Tone tone = Tone::plain);

// As the terminal takes it, without spaces at the end.
std::string drawn(const Row& row);

}  // namespace ralph
