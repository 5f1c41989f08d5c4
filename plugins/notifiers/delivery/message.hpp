// Fits text from tasks and agents into a service's message.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace ralph::delivery {

struct Escape {
  std::string_view text;
  std::string_view replacement;
};

// The text with `escapes` applied and control characters other than newline and tab made blanks, in at most `limit`
// bytes. If that takes a cut, it ends in an ellipsis, and neither a character nor a replacement is split.
std::string fit_message(std::string_view text, size_t limit, std::span<const Escape> escapes = {});

}  // namespace ralph::delivery
