#pragma once

#include "cli/options/config.hpp"

namespace ralph {

// Keys in the Config for what is no option: a known engine's command as the first argument, and what follows `--`.
constexpr const char* k_agent_line = "agent_line";
constexpr const char* k_passed_on = "passed_on";

struct CommandLine {
  Config config;
  Strings words;                               // What is no option, in order.
  Strings unknown_flags;                       // As typed. They may be the names of engines.
  std::map<std::string, const Option*> given;  // By their spelling.
};

// Throws for an option whose value is missing or of the wrong type.
CommandLine parse_command_line(const Strings& arguments);

// Every way to write an option that a command takes, with the dashes.
Strings spellings_for(std::string_view command);

}  // namespace ralph
