#include "label.hpp"

#include <algorithm>

#include "text.hpp"
#include "vocabulary.hpp"

namespace ralph::sources {
namespace {

// The length of "12", "2.1.3", "4b" or, in a code, "1-S2" at the start.
size_t number_length(std::string_view text, bool in_code) {
  std::string_view rest = skip(text, k_digits);
  if (rest.size() == text.size()) {
    return 0;
  }
  while (rest.starts_with('.') || (in_code && rest.starts_with('-'))) {
    const std::string_view part = rest.substr(in_code && rest.size() > 1 && is_upper(rest[1]) ? 2 : 1);
    if (part.empty() || !is_digit(part[0])) {
      break;
    }
    rest = skip(part, k_digits);
  }
  const bool lettered = !rest.empty() && is_letter(rest[0]) && (rest.size() == 1 || !is_letter(rest[1]));
  return text.size() - rest.size() + (lettered ? 1 : 0);
}

bool starts_with_separator(std::string_view rest) {
  rest = skip(rest, "*_`");
  const std::string_view next = trim_start(rest);
  return next.empty() || rest.find_first_of(".)]") == 0 || next[0] == ':' || next.starts_with("- ")
         || next.starts_with("–") || next.starts_with("—") || next.starts_with("：");
}

Label::Kind label_kind(std::string_view word, std::string_view number, bool separated) {
  const std::string folded = fold(word);
  if (word.empty()) {
    return separated || number.find('.') != std::string_view::npos ? Label::Kind::number : Label::Kind::none;
  }
  if (is_among(folded, "task iteration")) {
    return Label::Kind::task;
  }
  if (is_among(folded, "us story userstory")) {
    return Label::Kind::story;
  }
  if (is_among(folded, "phase step stage milestone")) {
    return Label::Kind::step;
  }
  // "UTF-8 names" and "S3 uploads" start with no code, but "API-12: names" and "T012 names" do.
  const bool capitals = std::none_of(word.begin(), word.end(), [](char c) { return is_lower(c) || c == ' '; });
  const bool padded = number.starts_with('0') || (word == "T" && number.size() > 2);
  return capitals && (separated || padded) ? Label::Kind::code : Label::Kind::none;
}

}  // namespace

Label label_of(std::string_view title) {
  const std::string_view text = skip_decoration(title);
  const size_t digit = text.substr(0, 24).find_first_of(k_digits);
  if (digit == std::string_view::npos) {
    return {};
  }
  const std::string_view word = text.substr(0, digit);
  const std::string_view number = text.substr(digit, number_length(text.substr(digit), digit > 0));
  const std::string_view rest = text.substr(digit + number.size());
  const bool plain_word =
      std::ranges::all_of(trim_end(word), [](char c) { return is_letter(c) || c == ' ' || c == '-' || c == '#'; });
  const bool runs_on = !rest.empty() && (is_letter(rest[0]) || is_digit(rest[0]));
  const Label::Kind kind = label_kind(word, number, starts_with_separator(rest));
  if (!plain_word || runs_on || kind == Label::Kind::none) {
    return {};
  }
  return {kind, text.substr(0, digit + number.size()), word, skip_decoration(rest)};
}

}  // namespace ralph::sources
