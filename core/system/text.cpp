#include "system/text.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace ralph {
namespace {

constexpr int32_t k_escape = 0x1b;
constexpr int32_t k_replacement = 0xfffd;

// Removes the first character from `text` and returns it.
int32_t take_character(std::string_view& text) {
  int32_t character = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &character);
  text.remove_prefix(length > 0 ? static_cast<size_t>(length) : 1);
  return length > 0 ? character : k_replacement;
}

void append_character(std::string& text, int32_t character) {
  std::array<uint8_t, 4> bytes{};
  text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(character, bytes.data()));
}

// The length of what follows an escape character and belongs to it.
size_t sequence_length(std::string_view rest) {
  if (rest.empty() || rest[0] == '\n') {
    return 0;
  }
  if (std::string_view("]PX^_").find(rest[0]) != std::string_view::npos) {
    return std::min(rest.find_first_of("\a\x1b\n"), rest.size());
  }
  const bool is_csi = rest[0] == '[';
  size_t length = is_csi ? 1 : 0;
  while (length < rest.size() && rest[length] >= ' ' && rest[length] < (is_csi ? '@' : '0')) {
    ++length;
  }
  return length < rest.size() && rest[length] >= '0' ? length + 1 : length;
}

bool is_control(int32_t character) {
  const bool reorders = (character >= 0x202a && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
  return reorders || (utf8proc_category(character) == UTF8PROC_CATEGORY_CC && character != '\n' && character != '\t');
}

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80U; }

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t best = std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter == to[i - 1] ? 0 : 1)});
      diagonal = std::exchange(row[i], best);
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower;
  while (!text.empty()) {
    append_character(lower, utf8proc_tolower(take_character(text)));
  }
  return lower;
}

std::string join(const Strings& parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) {
    joined.append(&part == parts.data() ? "" : separator).append(part);
  }
  return joined;
}

Strings joined(std::initializer_list<Strings> lists) {
  Strings all;
  for (const Strings& list : lists) {
    all.insert(all.end(), list.begin(), list.end());
  }
  return all;
}

bool contains(const Strings& list, std::string_view wanted) { return std::ranges::find(list, wanted) != list.end(); }

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    pieces.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(pieces.back().size() + 1, text.size()));
  }
  return pieces;
}

std::string some_of(const Strings& names, size_t shown) {
  if (names.size() <= shown) {
    return join(names, ", ");
  }
  const Strings first(names.begin(), names.begin() + static_cast<ptrdiff_t>(shown));
  return fmt::format("{} and {} more", join(first, ", "), names.size() - shown);
}

std::string count_of(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

size_t first_byte_not_text(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    const size_t offset = text.size() - rest.size();
    const int32_t character = take_character(rest);
    if (character == 0 || (character == k_replacement && text.size() - rest.size() == offset + 1)) {
      return offset;
    }
  }
  return std::string_view::npos;
}

std::string printable(std::string_view text) {
  std::string clean;
  clean.reserve(text.size());
  while (!text.empty()) {
    const auto plain = std::ranges::find_if(text, [](char byte) { return byte < ' ' || byte > '~'; }) - text.begin();
    clean.append(text.substr(0, plain));
    text.remove_prefix(plain);
    const int32_t character = text.empty() ? 0 : take_character(text);
    if (character == k_escape) {
      text.remove_prefix(sequence_length(text));
    } else if (character == '\r' && !text.empty() && text[0] != '\r'
               && text[0] != '\n') {  // A progress bar's next state.
      clean += '\n';
    } else if (!is_control(character)) {
      append_character(clean, character);
    }
  }
  return clean;
}

std::string one_line(std::string_view text, size_t limit) {
  std::string line = printable(trim(text).substr(0, 4 * limit + 64));
  std::ranges::replace_if(
      line, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
  return line.size() <= limit ? line : std::string(head_of(line, limit)) + "…";
}

std::string_view head_of(std::string_view text, size_t limit) {
  if (text.size() <= limit) {
    return text;
  }
  if (const size_t line_end = text.rfind('\n', limit); line_end != std::string_view::npos && line_end > limit / 2) {
    return text.substr(0, line_end);
  }
  while (limit > 0 && continues_character(text[limit])) {
    --limit;
  }
  return text.substr(0, limit);
}

std::string_view tail_of(std::string_view text, size_t limit) {
  if (text.size() <= limit) {
    return text;
  }
  text.remove_prefix(text.size() - limit);
  if (const size_t line_end = text.find('\n'); line_end < limit / 2) {
    return text.substr(line_end + 1);
  }
  while (!text.empty() && continues_character(text.front())) {
    text.remove_prefix(1);
  }
  return text;
}

std::string slug_of(std::string_view text) {
  std::string slug;
  while (!text.empty() && slug.size() < 48) {
    const int32_t character = take_character(text);
    const utf8proc_category_t category = utf8proc_category(character);
    if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO) {
      append_character(slug, utf8proc_tolower(character));
    } else if (!slug.empty() && slug.back() != '-') {
      slug += '-';
    }
  }
  slug.erase(slug.find_last_not_of('-') + 1);
  return slug.empty() ? "task" : slug;
}

std::string short_hash(std::string_view text) {
  uint32_t hash = 2166136261U;  // FNV-1a
  for (const char byte : text) {
    hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619U;
  }
  return fmt::format("{:08x}", hash);
}

std::string shell_quoted(const Strings& argv) {
  constexpr std::string_view k_plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789@%+=:,./-_";
  Strings words;
  for (const std::string& word : argv) {
    std::string quoted = "'";
    for (const char letter : word) {
      quoted.append(letter == '\'' ? "'\\''" : std::string(1, letter));
    }
    words.push_back(!word.empty() && word.find_first_not_of(k_plain) == std::string::npos ? word : quoted + "'");
  }
  return join(words, " ");
}

std::string suggestion(std::string_view typed, const Strings& candidates) {
  size_t best = std::max<size_t>(2, typed.size() / 3) + 1;
  std::string hint;
  for (const std::string& candidate : candidates) {
    const bool is_start = typed.size() >= 4 && candidate.starts_with(typed);
    const size_t distance = is_start ? 1 : edit_distance(lower_case(typed.substr(0, 100)), lower_case(candidate));
    if (distance < best) {
      best = distance;
      hint = fmt::format(" Did you mean `{}`?", candidate);
    }
  }
  return hint;
}

}  // namespace ralph
