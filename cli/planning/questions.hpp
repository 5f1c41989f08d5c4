#pragma once

#include <ralph/plugin.hpp>

namespace ralph {

struct Question {
  std::string text;
  Strings options{};  // The recommended one first.
};

// A question is a line that starts with "? ", and its options are the lines after it that start with "- ".
std::vector<Question> parse_questions(std::string_view text);

// Asks on the terminal. Returns the questions with their answers, for the agent to read.
std::string put_questions(const std::vector<Question>& questions);

}  // namespace ralph
