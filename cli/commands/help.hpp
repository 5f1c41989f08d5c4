// What `ralph help` and the man page both say.
#pragma once

#include <functional>

#include "cli/options/table.hpp"

namespace ralph {

constexpr std::string_view k_program_summary =
    "ralph works through a backlog with a fresh coding agent for each task, checks the result, and lands it.";
constexpr std::string_view k_program_arguments = "[COMMAND] [OPTIONS] [-- ARGUMENTS FOR THE AGENT]";
constexpr std::string_view k_about_times = "A TIME is seconds, or as in 90s, 15m, 2h; 0 is no limit.";
constexpr std::string_view k_about_settings =
    "Options win over .ralph/config.yaml, which wins over ~/.config/ralph/config.yaml.";

struct HelpRow {
  std::string term;
  std::string text;
};

struct HelpSection {
  std::string_view title;
  std::vector<HelpRow> rows;
};

std::vector<HelpRow> exit_status_rows();

// A section for each group that has a wanted option.
std::vector<HelpSection> help_sections(const std::function<bool(const Option&)>& is_wanted,
                                       const std::function<HelpRow(const Option&)>& row_for);

// As it is written on the command line, and in a settings file.
HelpRow option_row(const Option& option);
HelpRow setting_row(const Option& option);

}  // namespace ralph
