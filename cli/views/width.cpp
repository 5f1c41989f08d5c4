#include "cli/views/width.hpp"

#include <utf8proc.h>

#include "system/text.hpp"

namespace ralph {
namespace {

// The length in bytes of the longest start that fits, and its width.
std::pair<size_t, size_t> fitting_start(std::string_view text, size_t columns) {
  size_t bytes = 0;
  size_t width = 0;
  while (bytes < text.size()) {
    int32_t character = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const uint8_t*>(&text[bytes]),
                                         static_cast<utf8proc_ssize_t>(text.size() - bytes), &character);
    const size_t more = length > 0 ? utf8proc_charwidth(character) : 1;
    if (width + more > columns) {
      break;
    }
    width += more;
    bytes += length > 0 ? static_cast<size_t>(length) : 1;
  }
  return {bytes, width};
}

}  // namespace

size_t columns_of(std::string_view text) { return fitting_start(text, SIZE_MAX - 2).second; }

std::string_view start_within(std::string_view text, size_t columns) {
  return text.substr(0, fitting_start(text, columns).first);
}

std::string fit(std::string_view text, size_t columns) {
  const std::string line = one_line(text, 4 * columns + 4);
  const bool is_cut = columns > 0 && columns_of(line) > columns;
  const auto [bytes, width] = fitting_start(line, columns - (is_cut ? 1 : 0));
  return line.substr(0, bytes) + (is_cut ? "…" : "") + std::string(columns - width - (is_cut ? 1 : 0), ' ');
}

}  // namespace ralph
