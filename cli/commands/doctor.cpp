#include "cli/agent_options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/launch.hpp"
#include "cli/notifications.hpp"
#include "cli/run_options.hpp"
#include "cli/task_file.hpp"
#include "cli/views/terminal.hpp"
#include "cli/views/width.hpp"
#include "policies/worktree_setup.hpp"
#include "system/environment.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// What is not as it should be, but does not stop a run.
class Caution : public Error {
public:
  using Error::Error;
};

std::string examine_git(App& /*app*/) {
  if (!find_program("git")) {
    fail("git is not installed. On Debian and Ubuntu: sudo apt install git");
  }
  std::string version = Git(".")({"--version"});
  const std::vector<std::string_view> numbers = split(split(version, ' ').at(2), '.');
  if (std::pair(parse_count(numbers.at(0)), parse_count(numbers.at(1)))
      < std::pair(parse_count("2"), parse_count("36"))) {
    fail("{} is too old; ralph needs 2.36 or later", version);
  }
  return version;
}

std::string examine_checkout(App& app) {
  if (const std::optional<int> runner = app.store().runner()) {
    throw Caution(fmt::format("ralph is running here, as process {}", *runner));
  }
  require_usable(app.repository());
  return fmt::format("{}, on {}", app.repository().root().string(), app.repository().current_branch());
}

std::string examine_settings(App& app) {
  run_options(app);
  const Notifications notifications(app);
  Strings files;
  for (const fs::path& file : {app.repository().root() / k_project_settings_file, user_settings_file()}) {
    if (fs::exists(file)) {
      files.push_back(file);
    }
  }
  return files.empty() ? "the defaults" : join(files, ", ");
}

std::string examine_plugins(App& app) {
  size_t count = 0;
  for (const PluginKind kind : k_plugin_kinds) {
    for (const Descriptor* plugin : app.plugins().catalog().all(kind)) {
      if (++count; !plugin->problem.empty()) {
        throw Caution(fmt::format("{} cannot be used: {}", plugin->path.string(), plugin->problem));
      }
    }
  }
  return fmt::format("{} found", count);
}

std::string examine_engines(App& app) {
  const AgentOptions options = agent_options(app);
  Engines engines(app.plugins(), options);
  require_engines(engines, Budget(options, cost_models(app)), Plan({}));
  Strings others;
  for (const Descriptor* engine : app.plugins().catalog().all(PluginKind::engine)) {
    if (engine->name != options.main.engine && engine->info.rank > 0 && installed_program(*engine)) {
      others.push_back(engine->name);
    }
  }
  return fmt::format("{} {}{}", options.main.label(), engines.get(options.main.engine).program,
                     others.empty() ? "" : "; also installed: " + join(others, ", "));
}

std::string examine_tasks(App& app) {
  const std::unique_ptr<Ledger> ledger = open_ledger(app);
  const std::shared_ptr<const Plan> plan = ledger->plan();
  std::string summary =
      fmt::format("{}: {} of {} open", ledger->name(), plan->open().size(), count_of(plan->tasks().size(), "task"));
  if (plan->order().size() < plan->open().size()) {
    throw Caution(summary + ", but some can never start; `ralph tasks` shows why");
  }
  return summary;
}

std::string examine_checks(App& app) {
  const RunOptions options = run_options(app);
  Strings commands;
  for (const Check& check : checks_for(options, open_ledger(app)->plan()->backlog(), {},
                                       detect_checks(make_policies(app), app.repository().root()))) {
    const std::string word = check.command.substr(0, check.command.find_first_of(" ;&|"));
    const bool is_name = word.find_first_of("=$(\"'!{") == std::string::npos;
    if (is_name
        && !run_to_end({{"/bin/sh", "-c", "command -v \"$0\"", word}, app.repository().root()}, Seconds(10)).ok()) {
      fail("the check `{}` needs `{}`, which is not installed. Install it, or name other checks in {}.", check.command,
           word, k_project_settings_file);
    }
    commands.push_back(check.command);
  }
  if (commands.empty()) {
    throw Caution(
        fmt::format("none were named or found, so work would land on the agent's word. Add some under `checks:` in {}.",
                    k_project_settings_file));
  }
  if (const std::optional<std::string> problem = uninstalled_packages(app.repository().root())) {
    throw Caution(join(commands, "; ") + "\n" + *problem);
  }
  return join(commands, "; ");
}

std::string examine_notifiers(App& app) {
  const Strings names = app.config().list("notify");
  const bool sends = app.config().flag("test_notifiers");
  if (sends && names.empty()) {
    fail("there is none to test. Name some under `notify:` in {}.", user_settings_file().string());
  }
  const Notice test{"This is a test of ralph's notifications."};
  Strings failures;
  for (const std::string& name : sends ? names : Strings()) {
    try {
      app.plugins().notifier(name)->notify({std::string(Notice::k_type), test.text, to_json({epoch_seconds(), test})});
    } catch (const Error& error) {
      failures.push_back(fmt::format("{}: {}", name, error.what()));
    }
  }
  if (!failures.empty()) {
    throw Error(join(failures, "\n"));
  }
  return names.empty() ? "none" : join(names, ", ") + (sends ? ": a test was sent" : "; --notify sends a test");
}

std::string examine_confinement(App& app) {
  const std::optional<std::string> obstacle =
      app.config().flag("no_sandbox") ? "`no_sandbox` is set" : Sandbox::obstacle();
  if (obstacle) {
    throw Caution("agents and checks can write anywhere, because " + *obstacle);
  }
  return "bubblewrap works";
}

}  // namespace

int doctor_command(App& app) {
  const std::vector<std::pair<std::string_view, std::string (*)(App&)>> examinations{
      {"git", examine_git},         {"checkout", examine_checkout},       {"settings", examine_settings},
      {"plugins", examine_plugins}, {"engine", examine_engines},          {"tasks", examine_tasks},
      {"checks", examine_checks},   {"confinement", examine_confinement}, {"notifiers", examine_notifiers}};
  Strings problems;
  for (const auto& [subject, examine] : examinations) {
    const auto show = [&, &name = subject](std::string_view verdict, Tone tone, const std::string& text) {
      print(fit(verdict, 6), tone);
      const std::vector<std::string_view> lines = split(text, '\n');
      print_line(fit(name, 13) + join({lines.begin(), lines.end()}, "\n" + std::string(19, ' ')));
    };
    try {
      show("ok", Tone::good, examine(app));
    } catch (const Caution& caution) {
      show("note", Tone::warning, caution.what());
    } catch (const Error& error) {
      show("FIX", Tone::bad, contains(problems, error.what()) ? "the same as above" : error.what());
      problems.emplace_back(error.what());
    }
  }
  return problems.empty() ? 0 : 1;
}

}  // namespace ralph
