#include "cli/views/row.hpp"

#include "system/text.hpp"

namespace ralph {
namespace {

constexpr size_t k_tab_width = 4;

std::string without_tabs(std::string_view line) {
  std::string spaced;
  for (const char letter : line) {
    letter == '\t' ? spaced.append(k_tab_width, ' ') : spaced.append(1, letter);
  }
  return spaced;
}

}  // namespace

size_t columns_of(const Row& row) {
  size_t columns = 0;
  for (const Span& span : row) {
    columns += columns_of(span.text);
  }
  return columns;
}

Row fit(Row row, size_t columns) {
  const size_t width = columns_of(row);
  if (width <= columns) {
    row.push_back({std::string(columns - width, ' ')});
    return row;
  }
  if (columns == 0) {
    return {};
  }
  size_t room = columns - 1;
  auto last = row.begin();
  for (; columns_of(last->text) <= room; ++last) {
    room -= columns_of(last->text);
  }
  last->text = start_within(last->text, room);
  last->text += "…" + std::string(room - columns_of(last->text), ' ');
  row.erase(last + 1, row.end());
  return row;
}

Row operator+(Row left, const Row& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

Row justified(Row left, const Row& right, size_t columns) {
  const size_t taken = columns_of(right);
  return 2 * taken > columns ? fit(std::move(left), columns) : fit(std::move(left), columns - taken) + right;
}

Rows wrapped(std::string_view text, size_t columns, Tone tone) {
  Rows rows;
  const std::string clean = without_tabs(printable(text));
  for (std::string_view line : split(clean, '\n')) {
    do {
      std::string_view piece = start_within(line, std::max<size_t>(columns, 2));
      if (const size_t space = piece.rfind(' ');
          piece.size() < line.size() && space != std::string_view::npos && space > piece.size() / 2) {
        piece = piece.substr(0, space + 1);
      }
      rows.push_back({{std::string(piece), tone}});
      line.remove_prefix(piece.size());
    } while (!line.empty());
  }
  return rows;
}

std::string drawn(const Row& row) {
  std::string bytes;
  for (const Span& span : row) {
    bytes += styled(span.text, span.tone);
  }
  bytes.erase(bytes.find_last_not_of(' ') + 1);
  return bytes;
}

}  // namespace ralph
