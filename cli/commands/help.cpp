#include "cli/commands/help.hpp"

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

void print_sections(const std::vector<HelpSection>& sections) {
  for (const HelpSection& section : sections) {
    print_line("\n" + std::string(section.title), Tone::strong);
    for (const HelpRow& row : section.rows) {
      print_row(row.term, row.text);
    }
  }
}

void print_options_of(std::string_view command) {
  print_sections(help_sections([&](const Option& option) { return option.is_for(command); }, option_row));
}

void print_overview() {
  print_line(k_program_summary);
  print_line(fmt::format("\nUsage: ralph {}", k_program_arguments));
  print_line("\nCommands", Tone::strong);
  for (const Subcommand& command : subcommands()) {
    print_row(fmt::format("{} {}", command.name, command.name == "run" ? "" : command.arguments), command.summary);
  }
  print_options_of("run");
  print_line(fmt::format("\n{} Most options are settings too: `ralph help settings`.", k_about_times));
  Strings statuses;
  for (const HelpRow& row : exit_status_rows()) {
    statuses.push_back(row.term + " " + row.text);
  }
  print_line(fmt::format("Exit status: {}.", join(statuses, ", ")));
}

}  // namespace

std::vector<HelpRow> exit_status_rows() {
  return {{"0", "finished"},
          {"1", "an error or failed tasks"},
          {"2", "nothing open"},
          {"3", "stopped at a limit"},
          {"130", "interrupted"}};
}

std::vector<HelpSection> help_sections(const std::function<bool(const Option&)>& is_wanted,
                                       const std::function<HelpRow(const Option&)>& row_for) {
  std::vector<HelpSection> sections;
  for (const OptionGroup& group : option_groups()) {
    HelpSection section{group.title, {}};
    for (const Option& option : group.options) {
      if (is_wanted(option)) {
        section.rows.push_back(row_for(option));
      }
    }
    if (!section.rows.empty()) {
      sections.push_back(std::move(section));
    }
  }
  return sections;
}

HelpRow option_row(const Option& option) {
  const std::string term =
      fmt::format("{}--{}{} {}", option.letter != 0 ? fmt::format("-{}, ", option.letter) : "", option.name,
                  option.alias.empty() ? "" : fmt::format(", --{}", option.alias), option.value);
  return {std::string(trim(term)), std::string(option.help)};
}

HelpRow setting_row(const Option& option) {
  return {fmt::format("{}: {}", option.key(), option.type == Option::Type::flag ? "true|false" : option.value),
          std::string(option.help)};
}

void print_help(std::string_view topic) {
  if (topic.empty()) {
    return print_overview();
  }
  if (topic == "settings") {
    print_line(k_about_settings);
    return print_sections(
        help_sections([](const Option& option) { return option.scope != Option::Scope::command_line; }, setting_row));
  }
  const auto command = std::ranges::find(subcommands(), topic, &Subcommand::name);
  if (command == subcommands().end()) {
    fail("there is no command `{}`.{} See `ralph help`.", one_line(topic, 60), suggestion(topic, command_names()));
  }
  print_line(fmt::format("Usage: ralph {} [OPTIONS] {}\n\n{}.", command->name, command->arguments, command->summary));
  print_options_of(topic);
}

}  // namespace ralph
