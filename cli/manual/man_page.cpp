#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/commands/help.hpp"
#include "cli/manual/manual.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// One line of text, in which `this` is bold.
std::string roff(std::string_view text) {
  static const std::map<char, std::string_view> escapes{{'\\', "\\e"},  {'-', "\\-"},   {'\'', "\\(aq"},
                                                        {'"', "\\(dq"}, {'~', "\\(ti"}, {'^', "\\(ha"}};
  std::string line = text.starts_with('.') ? "\\&" : "";
  bool is_bold = false;
  for (const char letter : text) {
    if (letter == '`') {
      is_bold = !is_bold;
      line += is_bold ? "\\fB" : "\\fR";
    } else {
      line += escapes.contains(letter) ? escapes.at(letter) : std::string_view(&letter, 1);
    }
  }
  return line;
}

std::string roff_list(const std::vector<HelpRow>& rows) {
  Strings items;
  for (const HelpRow& row : rows) {
    items.push_back(fmt::format(".TP\n\\fB{}\\fR\n{}", roff(trim(row.term)), roff(row.text)));
  }
  return join(items, "\n");
}

std::string roff_sections(const std::vector<HelpSection>& sections) {
  Strings parts;
  for (const HelpSection& section : sections) {
    parts.push_back(fmt::format(".SS {}\n{}", section.title, roff_list(section.rows)));
  }
  return join(parts, "\n");
}

std::vector<HelpRow> command_rows() {
  std::vector<HelpRow> rows;
  for (const Subcommand& command : subcommands()) {
    rows.push_back({fmt::format("{} {}", command.name, command.arguments), fmt::format("{}.", command.summary)});
  }
  return rows;
}

HelpRow option_row_with_commands(const Option& option) {
  Strings takers = command_names();
  std::erase_if(takers, [&](const std::string& command) { return !option.is_for(command); });
  HelpRow row = option_row(option);
  const bool needs_no_list = option.commands == "run" || option.commands == "*";
  row.text += needs_no_list ? "." : fmt::format(". For `{}`.", join(takers, "`, `"));
  return row;
}

std::string settings_without_options() {
  std::vector<HelpRow> rows;
  for (const HelpSection& section :
       help_sections([](const Option& option) { return option.commands.empty(); }, setting_row)) {
    std::ranges::copy(section.rows, std::back_inserter(rows));
  }
  return roff_list(rows);
}

}  // namespace

std::string man_page(const fs::path& templates) {
  const auto is_option = [](const Option& option) { return !option.commands.empty(); };
  return filled_in(templates / "ralph.1",
                   {{"version", RALPH_VERSION},
                    {"arguments", roff(k_program_arguments)},
                    {"summary", roff(k_program_summary)},
                    {"commands", roff_list(command_rows())},
                    {"about_times", roff(k_about_times)},
                    {"options", roff_sections(help_sections(is_option, option_row_with_commands))},
                    {"about_settings", roff(k_about_settings)},
                    {"settings", settings_without_options()},
                    {"exit_status", roff_list(exit_status_rows())}});
}

}  // namespace ralph
