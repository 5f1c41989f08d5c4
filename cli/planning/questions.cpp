#include "cli/planning/questions.hpp"

#include "cli/views/asking.hpp"
#include "cli/views/terminal.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr size_t k_most_questions = 5;
constexpr std::string_view k_option_letters = "abcdef";

std::string answer_to(const Question& question) {
  for (size_t index = 0; index < question.options.size(); ++index) {
    print_line(fmt::format("  {}) {}", k_option_letters[index], question.options[index]));
  }
  while (true) {
    std::string typed = ask("A letter, or your own words [a]:").value_or("");
    if (typed.size() > 1) {
      return typed;
    }
    if (const size_t index = k_option_letters.find(lower_case(typed)); index < question.options.size()) {
      return question.options[index];
    }
  }
}

}  // namespace

std::vector<Question> parse_questions(std::string_view text) {
  std::vector<Question> questions;
  for (const std::string_view untrimmed : split(text, '\n')) {
    const std::string_view line = trim(untrimmed);
    if (line.starts_with("? ")) {
      questions.push_back({one_line(line.substr(2), 500)});
    } else if (line.starts_with("- ") && !questions.empty()
               && questions.back().options.size() < k_option_letters.size()) {
      questions.back().options.push_back(one_line(line.substr(2), 500));
    }
  }
  std::erase_if(questions, [](const Question& question) { return question.options.empty(); });
  questions.resize(std::min(questions.size(), k_most_questions));
  return questions;
}

std::string put_questions(const std::vector<Question>& questions) {
  std::string answers;
  for (size_t index = 0; index < questions.size(); ++index) {
    const Question& question = questions[index];
    print_line(fmt::format("\n{} of {}. {}", index + 1, questions.size(), question.text), Tone::strong);
    answers += fmt::format("- {}\n  Answer: {}\n", question.text, answer_to(question));
  }
  return answers;
}

}  // namespace ralph
