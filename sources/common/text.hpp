// Small operations on UTF-8 text. A view that is returned is always part of the one passed in.
#pragma once

#include <ralph/plugin.hpp>

namespace ralph::sources {

constexpr std::string_view k_blanks = " \t\r\n";
constexpr std::string_view k_digits = "0123456789";

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
constexpr bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
constexpr bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }
constexpr bool is_letter(char letter) { return is_upper(letter) || is_lower(letter); }
constexpr bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

std::string_view skip(std::string_view text, std::string_view letters);

// These also drop no-break spaces, which word processors leave behind.
std::string_view trim_start(std::string_view text);
std::string_view trim_end(std::string_view text);
inline std::string_view trim(std::string_view text) { return trim_end(trim_start(text)); }

// Drops markup, emoji and punctuation up to the first letter or digit of any script.
std::string_view skip_decoration(std::string_view text);

// Trims, and joins the lines with single spaces.
std::string one_line(std::string_view text);

// The trimmed pieces that are not empty.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

// The letters and digits in lower case, with the joint between words: "Depends_On" gives "dependson".
std::string fold(std::string_view text, std::string_view joint = "");

// Whether a word is in a list written with single spaces.
bool is_among(std::string_view word, std::string_view words);

// At most that many bytes, ending on a whole character.
std::string_view clip(std::string_view text, size_t bytes);

// The text in backticks, shortened, for a message.
std::string quote(std::string_view text);

// Appends a piece that is not empty, after the separator if there is text already.
void append(std::string& text, std::string_view separator, std::string_view piece);

// Removes a finite decimal number from the start of the text.
std::optional<double> take_number(std::string_view& text);

}  // namespace ralph::sources
