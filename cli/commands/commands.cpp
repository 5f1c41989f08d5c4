#include "cli/commands/commands.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "cli/options/old_spellings.hpp"
#include "cli/views/terminal.hpp"
#include "system/environment.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

const Subcommand& take_subcommand(CommandLine& line) {
  const auto named = std::ranges::find(subcommands(), line.words.empty() ? "" : line.words[0], &Subcommand::name);
  if (named == subcommands().end()) {
    return *std::ranges::find(subcommands(), line.config.flag("init") ? "init" : "run", &Subcommand::name);
  }
  line.words.erase(line.words.begin());
  return *named;
}

void check_usage(const Subcommand& command, const CommandLine& line) {
  for (const auto& [spelling, option] : line.given) {
    if (!option->is_for(command.name) && !(option->name == "init" && command.name == "init")) {
      fail("`ralph {0}` has no option --{1}. See `ralph help {0}`.", command.name, spelling);
    }
  }
  const bool may_pass_on = !line.config.has(k_passed_on) || find_option("engine")->is_for(command.name);
  if (line.words.size() < command.fewest_words || line.words.size() > command.most_words || !may_pass_on) {
    fail("the usage is `{}`. See `ralph help {}`.", trim(fmt::format("ralph {} {}", command.name, command.arguments)),
         command.name);
  }
}

// --NAME is short for --engine NAME.
void take_engine_flags(const Subcommand& command, const Strings& flags, App& app) {
  for (const std::string& flag : flags) {
    Strings engine_flags;
    if (find_option("engine")->is_for(command.name)) {
      std::ranges::transform(app.plugins().catalog().names(PluginKind::engine), std::back_inserter(engine_flags),
                             [](const std::string& engine) { return "--" + engine; });
    }
    if (!contains(engine_flags, flag)) {
      std::ranges::copy(spellings_for(command.name), std::back_inserter(engine_flags));
      const std::string name = one_line(flag.substr(0, flag.find('=')), 60);
      fail("there is no option {}.{} See `ralph help{}`.", name,
           equivalent_of(name).value_or(suggestion(name, engine_flags)),
           command.name == "run" ? "" : " " + std::string(command.name));
    }
    app.config().set("engine", flag.substr(2));
  }
}

int dispatch(const Strings& arguments) {
  CommandLine line = parse_command_line(arguments);
  const bool is_named = !line.words.empty() && contains(command_names(), line.words[0]);
  const Subcommand& command = take_subcommand(line);
  if (line.config.flag("version") || command.name == "version") {
    print_line("ralph " RALPH_VERSION);
    return 0;
  }
  if (line.config.flag("help") || command.name == "help") {  // Before the settings, so that it works if they are wrong.
    print_help(command.name != "help" ? (is_named ? command.name : "")
               : line.words.empty()   ? std::string_view()
                                      : line.words[0]);
    return 0;
  }
  if (!fs::is_directory(library_folder())) {
    fail("{} is missing. The program does not work as a copy on its own: link to it, or install it whole.",
         library_folder().string());
  }
  App app(line);
  take_engine_flags(command, line.unknown_flags, app);
  check_usage(command, line);
  return command.run(app);
}

}  // namespace

const std::vector<Subcommand>& subcommands() {
  static const std::vector<Subcommand> all{
      {"run", "[\"AGENT COMMAND\"] [N|auto] [FEATURE]", "Work through the backlog (the default command)", run_command,
       0, 3},
      {"init", "[DIR]", "Write a sample backlog and settings", init_command, 0, 1},
      {"plan", "\"IDEA\"|FILE.md", "Have an agent write a backlog for an idea, or from a PRD", plan_command, 1, 1},
      {"tasks", "", "Show how the backlog is read, and what is next", tasks_command},
      {"monitor", "[DIR]", "Watch and steer a run, full screen", monitor_command, 0, 1},
      {"status", "[--save [FILE]]", "Report on the latest run", status_command, 0, 1},
      {"logs", "[TASK]", "Show the latest run's events, or a task's transcripts", logs_command, 0, 1},
      {"serve", "[DIR]", "Show the latest run in a web browser, as it goes", serve_command, 0, 1},
      {"pause", "", "Start no further task until `resume`", pause_command},
      {"resume", "", "Go on after `pause`", resume_command},
      {"stop", "", "End the run when the running tasks have ended", stop_command},
      {"retry", "TASK", "Try a task again", retry_command, 1, 1},
      {"merge", "", "Deal with finished work that conflicts", merge_command},
      {"undo", "TASK", "Revert a task's commit and reopen it", undo_command, 1, 1},
      {"clean", "", "Remove worktrees and old transcripts", clean_command},
      {"doctor", "", "Check git, engines, the task file, checks and confinement", doctor_command},
      {"demo", "", "Run the loop on a small sample project; needs no account", demo_command},
      {"plugins", "", "List the engines, sources, notifiers and cost models", plugins_command},
      {"plugin", "new KIND NAME|check FILE [SAMPLE]", "Start a plugin of your own, or test one", plugin_command, 2, 3},
      {"version", "", "Show the version", nullptr},
      {"help", "[COMMAND|settings]", "Show help", nullptr}};
  return all;
}

Strings command_names() {
  Strings names;
  for (const Subcommand& command : subcommands()) {
    names.emplace_back(command.name);
  }
  return names;
}

int run_program(const Strings& arguments) {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) {  // Otherwise the first files opened would take its place.
      open("/dev/null", O_RDWR);
    }
  }
  std::signal(SIGPIPE, SIG_IGN);  // A reader that goes away must not harm the run.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
  // Set when ralph is started from a git hook or alias. They would point every worktree's git at one checkout.
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}) {
    unsetenv(name);
  }
  try {
    const int status = dispatch(arguments);
    flush_output();
    return status;
  } catch (const ProgramNotFound& error) {
    print_error(
        fmt::format("{}; install it (on Debian and Ubuntu, with apt), or put its folder on PATH.", error.what()));
    return 1;
  } catch (const std::exception& error) {
    print_error(error.what());
    return 1;
  }
}

}  // namespace ralph
