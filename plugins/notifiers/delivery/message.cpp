#include "message.hpp"

#include <algorithm>

namespace ralph::delivery {
namespace {

// The first character or escape of `text`, and what it becomes.
Escape next_piece(std::string_view text, std::span<const Escape> escapes) {
  const auto escape = std::ranges::find_if(escapes, [&](const Escape& each) { return text.starts_with(each.text); });
  if (escape != escapes.end()) {
    return *escape;
  }
  if (static_cast<unsigned char>(text[0]) < ' ' && text[0] != '\n' && text[0] != '\t') {
    return {text.substr(0, 1), " "};
  }
  size_t length = 1;
  while (length < text.size() && (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80U) {
    ++length;
  }
  return {text.substr(0, length), text.substr(0, length)};
}

}  // namespace

std::string fit_message(std::string_view text, size_t limit, std::span<const Escape> escapes) {
  constexpr std::string_view ellipsis = "…";
  std::string message;
  size_t cut = 0;
  while (!text.empty()) {
    const Escape piece = next_piece(text, escapes);
    text.remove_prefix(piece.text.size());
    message += piece.replacement;
    if (message.size() > limit) {
      return message.substr(0, cut).append(ellipsis);
    }
    if (message.size() + ellipsis.size() <= limit) {
      cut = message.size();
    }
  }
  return message;
}

}  // namespace ralph::delivery
