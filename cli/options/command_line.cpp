#include "cli/options/command_line.hpp"

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include "system/text.hpp"

namespace ralph {
namespace {

namespace po = boost::program_options;

using OptionsBySpelling = std::map<std::string, const Option*>;

OptionsBySpelling describe_options(po::options_description& description) {
  OptionsBySpelling options;
  for (const OptionGroup& group : option_groups()) {
    for (const Option& option : group.options) {
      for (const std::string_view name : {option.name, option.alias}) {
        if (!name.empty() && !option.commands.empty()) {
          const std::string letter = name == option.name && option.letter != 0 ? std::string{',', option.letter} : "";
          description.add_options()((std::string(name) + letter).c_str(),
                                    new po::untyped_value(option.type == Option::Type::flag));
          options[std::string(name)] = &option;
        }
      }
    }
  }
  return options;
}

void take_option(const Option& option, const po::option& parsed, CommandLine& line) {
  const std::string value = option.type == Option::Type::flag ? "true" : parsed.value.at(0);
  try {
    check_value(option, value);
  } catch (const Error& error) {
    fail("--{} {}", parsed.string_key, error.what());
  }
  line.given[parsed.string_key] = &option;
  line.config.add(option.key(), {"", value, "--" + parsed.string_key, Config::Layer::command_line});
}

}  // namespace

CommandLine parse_command_line(const Strings& arguments) {
  CommandLine line;
  const auto separator = std::ranges::find(arguments, "--");
  for (auto word = separator; word != arguments.end() && ++word != arguments.end();) {
    line.config.add(k_passed_on, {"", *word, "--", Config::Layer::command_line});
  }
  po::options_description description;
  const OptionsBySpelling options = describe_options(description);
  std::vector<po::option> parsed;
  try {
    parsed = po::command_line_parser(Strings(arguments.begin(), separator))
                 .options(description)
                 .style(po::command_line_style::default_style & ~po::command_line_style::allow_guessing)
                 .allow_unregistered()
                 .run()
                 .options;
  } catch (const po::error& error) {
    fail("{}. See `ralph help`.", error.what());
  }
  for (const po::option& item : parsed) {
    if (item.position_key >= 0) {
      line.words.push_back(item.value.at(0));
    } else if (item.unregistered) {
      line.unknown_flags.push_back(item.original_tokens.at(0));
    } else if (item.value.size() == 1 && item.original_tokens.size() == 2 && item.value[0].starts_with("--")
               && options.contains(item.value[0].substr(2))) {
      fail("--{} needs a value. See `ralph help`.", item.string_key);
    } else {
      take_option(*options.at(item.string_key), item, line);
    }
  }
  return line;
}

Strings spellings_for(std::string_view command) {
  Strings spellings;
  for (const OptionGroup& group : option_groups()) {
    for (const Option& option : group.options) {
      for (const std::string_view name : {option.name, option.alias}) {
        if (!name.empty() && option.is_for(command)) {
          spellings.push_back("--" + std::string(name));
        }
      }
    }
  }
  return spellings;
}

}  // namespace ralph
