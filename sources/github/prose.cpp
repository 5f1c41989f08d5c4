#include "prose.hpp"

#include <algorithm>
#include <charconv>

namespace ralph::github {
namespace {

constexpr std::string_view k_word_joiner = "\u2060";

bool is_alphanumeric(char letter) { return is_letter(letter) || is_digit(letter); }

// Whether the text starts with a keyword such as "fixes" and goes on to name an issue.
bool starts_closing_phrase(std::string_view text) {
  const auto length = static_cast<size_t>(std::ranges::find_if_not(text, is_letter) - text.begin());
  if (!is_among(lower_case(text.substr(0, length)), "close closes closed fix fixes fixed resolve resolves resolved")) {
    return false;
  }
  const std::string_view rest = skip(text.substr(length), " \t\r\n:*_");
  const std::string target = lower_case(rest.substr(0, rest.find_first_of(k_blanks)));
  return target.find('#') != std::string::npos || target.find("/issues/") != std::string::npos
         || target.find("gh-") != std::string::npos;
}

// Whether an invisible character must follow the first one.
bool needs_break(std::string_view text, bool in_word) {
  if (text.starts_with("&#") || text.starts_with("&commat;")) {
    return true;
  }
  return !in_word && (text[0] == '@' || starts_closing_phrase(text));
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(),
                         [](char letter) { return is_upper(letter) ? static_cast<char>(letter | 0x20) : letter; });
  return lower;
}

bool same_name(std::string_view left, std::string_view right) { return lower_case(left) == lower_case(right); }

bool has_name(const Strings& names, std::string_view name) {
  return std::ranges::any_of(names, [&](const std::string& each) { return same_name(each, name); });
}

std::string percent_encoded(std::string_view text) {
  constexpr std::string_view hex = "0123456789ABCDEF";
  std::string encoded;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (is_alphanumeric(letter) || letter == '-' || letter == '_' || letter == '.') {
      encoded += letter;
    } else {
      encoded += {'%', hex[byte >> 4U], hex[byte & 0xFU]};
    }
  }
  return encoded;
}

std::string inert(std::string_view text, size_t limit) {
  std::string result;
  for (size_t at = 0; at < text.size() && result.size() <= limit; ++at) {
    result += text[at];
    if (needs_break(text.substr(at), at > 0 && is_alphanumeric(text[at - 1]))) {
      result += k_word_joiner;
    }
  }
  return result.size() > limit ? std::string(clip(result, limit)) + "…" : result;
}

std::string restored(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    if (text.starts_with(k_word_joiner)) {
      text.remove_prefix(k_word_joiner.size());
      continue;
    }
    if (text[0] != '\r') {
      result += text[0];
    }
    text.remove_prefix(1);
  }
  return result;
}

std::string without_html_comments(std::string_view text) {
  std::string shown;
  for (size_t start = text.find("<!--"); start != std::string_view::npos; start = text.find("<!--")) {
    shown += text.substr(0, start);
    const size_t end = text.find("-->", start);
    text = end == std::string_view::npos ? "" : text.substr(end + 3);
  }
  return shown.append(text);
}

std::string digest(std::string_view text) {
  uint64_t hash = 0xCBF29CE484222325U;  // FNV-1a
  for (const char letter : text) {
    hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3U;
  }
  return std::to_string(hash);
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

uint64_t leading_number(std::string_view text) {
  uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

}  // namespace ralph::github
