#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/views/terminal.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

void print_row(const std::string& term, std::string_view help) {
  constexpr size_t k_term_width = 30;
  const std::string padding = term.size() < k_term_width ? std::string(k_term_width - term.size(), ' ')
                                                         : "\n" + std::string(k_term_width + 2, ' ');
  print_line(fmt::format("  {}{}{}", term, padding, help));
}

std::string option_term(const Option& option) {
  return std::string(
      trim(fmt::format("{}--{}{} {}", option.letter != 0 ? fmt::format("-{}, ", option.letter) : "", option.name,
                       option.alias.empty() ? "" : fmt::format(", --{}", option.alias), option.value)));
}

std::string setting_term(const Option& option) {
  return fmt::format("{}: {}", option.key(), option.type == Option::Type::flag ? "true|false" : option.value);
}

template <class Wanted>
void print_options(Wanted is_wanted, std::string (*term)(const Option&)) {
  for (const OptionGroup& group : option_groups()) {
    if (std::ranges::any_of(group.options, is_wanted)) {
      print_line("\n" + std::string(group.title), Tone::strong);
    }
    for (const Option& option : group.options) {
      if (is_wanted(option)) {
        print_row(term(option), option.help);
      }
    }
  }
}

void print_options_of(std::string_view command) {
  print_options([&](const Option& option) { return option.is_for(command); }, option_term);
}

void print_overview() {
  print_line("ralph works through a backlog with a fresh coding agent for each task, checks the result, and lands it.");
  print_line("\nUsage: ralph [COMMAND] [OPTIONS] [-- ARGUMENTS FOR THE AGENT]");
  print_line("\nCommands", Tone::strong);
  for (const Subcommand& command : subcommands()) {
    print_row(fmt::format("{} {}", command.name, command.name == "run" ? "" : command.arguments), command.summary);
  }
  print_options_of("run");
  print_line(
      "\nA TIME is seconds, or as in 90s, 15m, 2h; 0 is no limit. Most options are settings too: `ralph help "
      "settings`.");
  print_line(
      "Exit status: 0 finished, 1 an error or failed tasks, 2 nothing open, 3 stopped at a limit, 130 interrupted.");
}

}  // namespace

void print_help(std::string_view topic) {
  if (topic.empty()) {
    return print_overview();
  }
  if (topic == "settings") {
    print_line("Options win over .ralph/config.yaml, which wins over ~/.config/ralph/config.yaml.");
    return print_options([](const Option& option) { return option.scope != Option::Scope::command_line; },
                         setting_term);
  }
  const auto command = std::ranges::find(subcommands(), topic, &Subcommand::name);
  if (command == subcommands().end()) {
    fail("there is no command `{}`.{} See `ralph help`.", one_line(topic, 60), suggestion(topic, command_names()));
  }
  print_line(fmt::format("Usage: ralph {} [OPTIONS] {}\n\n{}.", command->name, command->arguments, command->summary));
  print_options_of(topic);
}

}  // namespace ralph
