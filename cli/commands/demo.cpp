#include <cstdlib>

#include "cli/built_in_files.hpp"
#include "cli/commands/commands.hpp"
#include "cli/views/terminal.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

fs::path create_demo_project() {
  std::string folder = fs::temp_directory_path() / "ralph-demo-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) {
    fail_with_errno("create " + folder);
  }
  write_built_in_files("demo", folder);
  const Git git(fs::path(folder) / "project");
  git({"init", "--quiet", "--initial-branch=main"});
  // The demo must work whatever the user's own git settings are, or lack.
  for (const auto& [key, value] : {std::pair("user.name", "Demo"), std::pair("user.email", "demo@example.com"),
                                   std::pair("commit.gpgsign", "false"), std::pair("core.hooksPath", ".git/hooks")}) {
    git({"config", key, value});
  }
  git({"add", "--all"});
  git({"commit", "--quiet", "--message=Add tests for three functions that do not exist yet"});
  return folder;
}

}  // namespace

int demo_command(App& app) {
  Config& config = app.config();
  const auto is_given = [&](const char* option) { return config.layer_of(option) == Config::Layer::command_line; };
  const bool is_scripted = !is_given("engine") && !is_given("command");
  config.forget(Config::Layer::user_file,
                is_scripted ? Strings() : Strings{"plugins", "no_sandbox", "sandbox_writable"});
  const fs::path folder = create_demo_project();
  print_line(fmt::format("Made a small project in {}: three tasks, each with a test that fails.",
                         (folder / "project").string()));
  if (is_scripted) {
    print_line("The agent here is a SCRIPT, not a model, and it gets one task wrong at first. All else is real.",
               Tone::strong);
    print_line("For a real agent: ralph demo --engine claude");
    config.set("command", shell_quoted({"sh", folder / "scripted-agent.sh"}));
  }
  print_line();
  config.set("retry_delay", "0");
  app.move_to(folder / "project");
  const int status = run_backlog(app);
  print_line(fmt::format("\nLook around: cd {}; git log --stat; ralph logs slug", shell_quoted({folder / "project"})));
  return status;
}

}  // namespace ralph
