#include <ralph/tracker.hpp>

#include "cli/built_in_files.hpp"
#include "cli/commands/commands.hpp"
#include "cli/slash_commands.hpp"
#include "cli/task_file.hpp"
#include "cli/views/terminal.hpp"
#include "policies/check_detection.hpp"
#include "policies/worktree_setup.hpp"
#include "run/template.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// In double quotes, as YAML reads them.
std::string yaml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    quoted.append(letter == '"' || letter == '\\' ? "\\" : "").push_back(letter);
  }
  return quoted + "\"";
}

std::string settings_for(const fs::path& project, const std::vector<Check>& checks) {
  std::string lines;
  std::map<std::string, int> uses;
  for (const Check& check : checks) {
    const int use = ++uses[check.name];
    lines += fmt::format("#   {}{}: {}\n", check.name, use > 1 ? std::to_string(use) : "", yaml_string(check.command));
  }
  const std::string setup = detect_setup(project);
  return Template(built_in_files().at("init/config.yaml"), {"found", "checks", "setup"}, "config.yaml")
      .render({{"found", checks.empty() ? "None were detected here, so name yours"
                                        : "These were detected and are in use; name others to replace them"},
               {"checks", checks.empty() ? "#   test: ./run-tests" : lines.substr(0, lines.size() - 1)},
               {"setup", yaml_string(setup.empty() ? "./install-dependencies" : setup)}});
}

void write_unless_present(const fs::path& file, std::string_view content) {
  const bool is_present = fs::exists(fs::symlink_status(file));
  if (!is_present) {
    replace_file(file, content);
  }
  print_line(fmt::format("{} {}", is_present ? "Kept" : "Wrote", fs::proximate(file).string()),
             is_present ? Tone::faint : Tone::plain);
}

std::string workflow_for(const Config& config) {
  const size_t count = config.count("workers").value_or(3);
  if (count < 1 || count > 256) {
    fail("--workers needs a number from 1 to 256");
  }
  Strings workers;
  while (workers.size() < count) {
    workers.push_back(std::to_string(workers.size() + 1));
  }
  std::string workflow(built_in_files().at("init/ralph.yml"));
  const std::string options = config.has("source") ? " --source " + shell_quoted({config.text("source")}) : "";
  for (const auto& [mark, text] :
       {std::pair<std::string, std::string>("@WORKERS@", join(workers, ", ")), {"@OPTIONS@", options}}) {
    workflow.replace(workflow.find(mark), mark.size(), text);
  }
  return workflow;
}

// The source that keeps its tasks on a service, if one is meant. With earlier runners, --init meant that by itself.
std::string service_of(App& app) {
  const Config& config = app.config();
  const std::string source = config.text("source", config.flag("init") ? "github" : "prd");
  return source != "prd" && app.plugins().catalog().get(PluginKind::source, source).source.file_extensions.empty()
             ? source
             : "";
}

}  // namespace

int init_command(App& app) {
  const fs::path started_in = fs::current_path();
  const fs::path folder = fs::absolute(app.words().empty() ? "." : app.words()[0]).lexically_normal();
  fs::create_directories(folder);
  const Completed top = Git(folder).attempt({"rev-parse", "--show-toplevel"});
  const fs::path project = top.ok() ? fs::path(trim(top.output)) : folder;
  const std::vector<fs::path> backlogs = usual_task_files(app, folder);
  const std::vector<Check> checks = CheckDetection().detect_checks(project);
  const std::string service = service_of(app);
  const std::string workflow = app.config().flag("actions") ? workflow_for(app.config()) : "";
  if (service.empty()) {
    write_unless_present(backlogs.empty() ? folder / "prd.json" : backlogs.front(),
                         built_in_files().at("init/prd.json"));
  } else {
    app.move_to(project);
    print_line(trim(dynamic_cast<Tracker&>(*open_service(app, service)).set_up(project)));
  }
  write_unless_present(project / k_project_settings_file, settings_for(project, checks));
  for (const std::string& file : app.config().flag("commands") ? install_slash_commands(project) : Strings()) {
    print_line("Wrote " + fs::proximate(project / file).string());
  }
  if (!workflow.empty()) {
    write_unless_present(project / ".github/workflows/ralph.yml", workflow);
  }

  print_line("\nNext:", Tone::strong);
  if (!fs::equivalent(folder, started_in)) {
    print_line("  Go there: " + shell_quoted({"cd", app.words()[0]}));
  }
  if (!top.ok()) {
    print_line("  Make the folder a git repository with a commit: git init && git add -A && git commit -m Start");
  }
  if (!service.empty() || !workflow.empty()) {
    print_line("  Commit and push the new files.");
  }
  if (backlogs.empty() && service.empty()) {
    print_line("  Replace the sample stories in prd.json with your own.");
  }
  if (checks.empty()) {
    print_line(fmt::format("  Name the commands that must pass under `checks:` in {}.", k_project_settings_file));
  }
  print_line(fmt::format("  See what would happen with `ralph{0} --dry-run`, then start it with `ralph{0}`.",
                         service.empty() ? "" : " --source " + service));
  return 0;
}

}  // namespace ralph
