#include "command_line.hpp"

#include <algorithm>
#include <cstdlib>

namespace ralph {
namespace {

// Matches both "--name" and "--name=value".
bool spells(std::string_view word, Spellings spellings) {
  return std::find(spellings.begin(), spellings.end(), word.substr(0, word.find('='))) != spellings.end();
}

bool value_follows(const Strings& words, size_t index) {
  return words[index].find('=') == std::string::npos && index + 1 < words.size() && !words[index + 1].starts_with('-');
}

}  // namespace

std::string environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? "" : value;
}

CommandLine::CommandLine(const Request& request)
    : m_command{.argv = {request.program}, .input = request.prompt}, m_users(request.arguments) {}

CommandLine& CommandLine::flag(Spellings spellings) {
  return drop_flag(spellings).add({std::string(*spellings.begin())});
}

CommandLine& CommandLine::option(Spellings spellings, const std::string& value) {
  if (value.empty()) {
    return *this;
  }
  const std::string name(*spellings.begin());
  // A model's name can come from a task, and must not be taken for an option.
  return drop_option(spellings).add(value.starts_with('-') ? Strings{name + "=" + value} : Strings{name, value});
}

CommandLine& CommandLine::default_option(Spellings spellings, const std::string& value) {
  return given(spellings) ? *this : option(spellings, value);
}

CommandLine& CommandLine::add(const Strings& words) {
  m_command.argv.insert(m_command.argv.end(), words.begin(), words.end());
  return *this;
}

CommandLine& CommandLine::drop_flag(Spellings spellings) {
  std::erase_if(m_users, [&](const std::string& word) { return spells(word, spellings); });
  return *this;
}

CommandLine& CommandLine::drop_option(Spellings spellings) {
  Strings kept;
  for (size_t i = 0; i < m_users.size(); ++i) {
    if (!spells(m_users[i], spellings)) {
      kept.push_back(m_users[i]);
    } else if (value_follows(m_users, i)) {
      ++i;
    }
  }
  m_users = std::move(kept);
  return *this;
}

std::optional<std::string> CommandLine::given(Spellings spellings) const {
  for (size_t i = m_users.size(); i-- > 0;) {
    if (spells(m_users[i], spellings)) {
      if (const size_t equals = m_users[i].find('='); equals != std::string::npos) {
        return m_users[i].substr(equals + 1);
      }
      return value_follows(m_users, i) ? m_users[i + 1] : "";
    }
  }
  return std::nullopt;
}

CommandLine& CommandLine::set(const std::string& variable, const std::string& value) {
  m_command.environment.push_back(variable + "=" + value);
  return *this;
}

CommandLine& CommandLine::set_unless_inherited(const std::string& variable, const std::string& value) {
  return environment_variable(variable).empty() ? set(variable, value) : *this;
}

CommandLine& CommandLine::unset(const std::string& variable) {
  m_command.environment.push_back(variable);
  return *this;
}

Command CommandLine::command() const { return CommandLine(*this).add(m_users).m_command; }

CommandLine gemini_style_command(const Request& request) {
  return CommandLine(request)
      .drop_flag({"--yolo", "-y"})
      .default_option({"--approval-mode"}, "yolo")
      .option({"--output-format", "-o"}, "stream-json")
      .drop_option({"--prompt", "-p", "--prompt-interactive", "-i", "--input-format"})
      .option({"--model", "-m"}, request.model);
}

std::string chosen_model(const Request& request) {
  return request.model.empty() ? CommandLine(request).given({"--model", "-m"}).value_or("") : request.model;
}

}  // namespace ralph
