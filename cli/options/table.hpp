// The one table of options. The command line, the settings files, help, the man page and completions all follow it.
#pragma once

#include <ralph/plugin.hpp>

namespace ralph {

struct Option {
  enum class Type {
    flag,
    text,
    path,
    count,
    seconds,
    dollars,
    list,  // Repeatable on the command line, a list in a file.
    map,
  };

  enum class Scope {
    anywhere,
    command_line,
    file,
    personal,  // The command line and the user's own file, but not a repository's.
    personal_file,
  };

  std::string_view name;  // With hyphens. The settings key has underscores.
  Type type;
  std::string_view value;  // What help calls it.
  std::string_view help;
  std::string_view commands = "run";  // Those that take it, separated by spaces; "*" for all.
  Scope scope = Scope::anywhere;
  char letter = 0;
  std::string_view alias{};

  std::string key() const;
  bool is_for(std::string_view command) const;
};

struct OptionGroup {
  std::string_view title;
  std::vector<Option> options;
};

const std::vector<OptionGroup>& option_groups();

// By its settings key. Null if there is none.
const Option* find_option(std::string_view key);

// Throws, saying what is expected, unless `value` is a value of the option's type.
void check_value(const Option& option, const std::string& value);

std::optional<bool> parse_flag(std::string_view word);
std::optional<double> parse_seconds(std::string_view time);
std::optional<double> parse_dollars(std::string_view amount);
std::optional<size_t> parse_count(std::string_view digits);

}  // namespace ralph
