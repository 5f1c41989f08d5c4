// Command lines that people write in settings.
#pragma once

#include "plugin.hpp"

namespace ralph {

// Splits at blanks, honouring quotes and backslashes as a shell does. Nothing is expanded.
inline Strings split_words(std::string_view line) {
  Strings words;
  bool in_word = false;
  char quote = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    const char letter = line[i];
    if (quote == 0 && (letter == ' ' || letter == '\t' || letter == '\n')) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) {
      words.emplace_back();
    }
    const bool escapes = letter == '\\' && i + 1 < line.size()
                         && (quote == 0 || (quote == '"' && (line[i + 1] == '"' || line[i + 1] == '\\')));
    if (escapes) {
      words.back() += line[++i];
    } else if (quote == 0 && (letter == '"' || letter == '\'')) {
      quote = letter;
    } else if (quote != 0 && letter == quote) {
      quote = 0;
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) {
    throw Error("the command `" + std::string(line) + "` has an unclosed " + quote + "; add the closing one");
  }
  return words;
}

}  // namespace ralph
