#pragma once

#include <initializer_list>
#include <ralph/engine.hpp>

namespace ralph {

// The spellings of one option. The first is the one that gets written.
using Spellings = std::initializer_list<std::string_view>;

// Empty if it is not set.
std::string environment_variable(const std::string& name);

// An agent's command: the engine's words, then those of the user's that do not clash with them. The prompt goes to
// its standard input.
class CommandLine {
public:
  explicit CommandLine(const Request& request);

  // These two replace the user's own. An empty value leaves the option to the user.
  CommandLine& flag(Spellings spellings);
  CommandLine& option(Spellings spellings, const std::string& value);

  // Leaves it to the user if they gave it.
  CommandLine& default_option(Spellings spellings, const std::string& value);

  // For options that may be repeated.
  CommandLine& add(const Strings& words);

  CommandLine& drop_flag(Spellings spellings);
  CommandLine& drop_option(Spellings spellings);

  // What the user wrote: nothing if the option is not there, and empty if it has no value.
  std::optional<std::string> given(Spellings spellings) const;

  CommandLine& set(const std::string& variable, const std::string& value);
  CommandLine& set_unless_inherited(const std::string& variable, const std::string& value);
  CommandLine& unset(const std::string& variable);

  Command command() const;

private:
  Command m_command;
  Strings m_users;
};

// The options of Gemini CLI, which its fork Qwen Code has kept.
CommandLine gemini_style_command(const Request& request);

// The request's model, else the one in the user's `--model` or `-m`, for agents whose output names none.
std::string chosen_model(const Request& request);

}  // namespace ralph
