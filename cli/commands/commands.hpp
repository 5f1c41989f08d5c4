#pragma once

#include "cli/app.hpp"

namespace ralph {

struct Subcommand {
  std::string_view name;
  std::string_view arguments;
  std::string_view summary;
  int (*run)(App& app);  // Returns the exit status. Null for those that need no settings.
  size_t fewest_words = 0;
  size_t most_words = 0;
};

const std::vector<Subcommand>& subcommands();
Strings command_names();

// All of the program. Returns its exit status.
int run_program(const Strings& arguments);

int clean_command(App& app);
int demo_command(App& app);
int doctor_command(App& app);
int dry_run_command(App& app);
int init_command(App& app);
int logs_command(App& app);
int merge_command(App& app);
int monitor_command(App& app);
int pause_command(App& app);
int plan_command(App& app);
int plugin_command(App& app);
int plugins_command(App& app);
int resume_command(App& app);
int retry_command(App& app);
int run_command(App& app);
int serve_command(App& app);
int status_command(App& app);
int stop_command(App& app);
int tasks_command(App& app);
int undo_command(App& app);

// Runs the backlog as the settings say, whatever the words of the command line.
int run_backlog(App& app);

// Asks what to do about the tasks whose work conflicts, and does it. Nothing if they are left as they are.
std::optional<int> offer_to_merge(App& app);

void print_help(std::string_view topic);

}  // namespace ralph
