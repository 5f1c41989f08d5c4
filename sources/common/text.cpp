#include "text.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace ralph::sources {
namespace {

constexpr std::string_view k_no_break_space = "\xC2\xA0";

// Removes the first character. Gives -1 for a byte that starts none.
int32_t take_character(std::string_view& text) {
  if (static_cast<unsigned char>(text[0]) < 0x80) {
    return std::exchange(text, text.substr(1))[0];
  }
  int32_t character = -1;
  const utf8proc_ssize_t width = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                                  static_cast<utf8proc_ssize_t>(text.size()), &character);
  text.remove_prefix(width > 0 ? static_cast<size_t>(width) : 1);
  return character;
}

// A combining mark continues a word but does not start one.
bool is_word_character(int32_t character, bool in_word) {
  if (character < 0x80) {
    return is_letter(static_cast<char>(character)) || is_digit(static_cast<char>(character));
  }
  const utf8proc_category_t category = utf8proc_category(character);
  const bool mark = category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC;
  return (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) || category == UTF8PROC_CATEGORY_ND
         || (mark && in_word);
}

}  // namespace

std::string_view skip(std::string_view text, std::string_view letters) {
  return text.substr(std::min(text.find_first_not_of(letters), text.size()));
}

std::string_view trim_start(std::string_view text) {
  text = skip(text, k_blanks);
  while (text.starts_with(k_no_break_space)) {
    text = skip(text.substr(k_no_break_space.size()), k_blanks);
  }
  return text;
}

std::string_view trim_end(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(k_blanks) + 1);
  while (text.ends_with(k_no_break_space)) {
    text.remove_suffix(k_no_break_space.size());
    text = text.substr(0, text.find_last_not_of(k_blanks) + 1);
  }
  return text;
}

std::string_view skip_decoration(std::string_view text) {
  std::string_view rest = text;
  while (!rest.empty() && !is_word_character(take_character(rest), false)) {
    text = rest;
  }
  return text;
}

std::string one_line(std::string_view text) {
  std::string line;
  for (const std::string_view piece : split(text, "\r\n")) {
    append(line, " ", piece);
  }
  return line;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of(separators), text.size());
    if (const std::string_view piece = trim(text.substr(0, end)); !piece.empty()) {
      pieces.push_back(piece);
    }
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::string fold(std::string_view text, std::string_view joint) {
  std::string folded;
  bool in_word = false;
  while (!text.empty()) {
    const int32_t character = take_character(text);
    const bool was_in_word = std::exchange(in_word, is_word_character(character, in_word));
    if (!in_word) {
      continue;
    }
    if (!was_in_word && !folded.empty()) {
      folded += joint;
    }
    if (character < 0x80) {
      folded += static_cast<char>(character | 0x20);  // Digits have that bit already.
      continue;
    }
    std::array<utf8proc_uint8_t, 4> bytes{};
    const utf8proc_ssize_t width = utf8proc_encode_char(utf8proc_tolower(character), bytes.data());
    folded.append(reinterpret_cast<const char*>(bytes.data()), static_cast<size_t>(width));
  }
  return folded;
}

bool is_among(std::string_view word, std::string_view words) {
  if (word.empty()) {
    return false;
  }
  for (size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) {
      return true;
    }
  }
  return false;
}

std::string_view clip(std::string_view text, size_t bytes) {
  while (bytes > 0 && bytes < text.size() && (static_cast<unsigned char>(text[bytes]) & 0xC0U) == 0x80U) {
    --bytes;
  }
  return text.substr(0, bytes);
}

std::string quote(std::string_view text) {
  const std::string_view start = clip(text, 80);
  return "`" + one_line(start) + (start.size() < text.size() ? "...`" : "`");
}

void append(std::string& text, std::string_view separator, std::string_view piece) {
  if (!text.empty() && !piece.empty()) {
    text += separator;
  }
  text += piece;
}

std::optional<double> take_number(std::string_view& text) {
  double number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc() || !std::isfinite(number)) {
    return std::nullopt;
  }
  text.remove_prefix(static_cast<size_t>(end - text.data()));
  return number;
}

}  // namespace ralph::sources
