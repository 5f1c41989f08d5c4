#include "cli/launch.hpp"

#include <unistd.h>

#include "cli/control.hpp"
#include "cli/notifications.hpp"
#include "cli/run_options.hpp"
#include "cli/services.hpp"
#include "cli/task_file.hpp"
#include "cli/views/report.hpp"
#include "cli/views/run_log.hpp"
#include "cli/views/terminal.hpp"
#include "run/target_branch.hpp"
#include "run/task_branches.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

RunOptions all_options(App& app) {
  RunOptions options = run_options(app);
  options.agent = agent_options(app);
  return options;
}

// Returns whether there is anything to do.
bool has_work(App& app, const Ledger& ledger) {
  const std::shared_ptr<const Plan> plan = ledger.plan();
  Standing standing;
  for (const std::string& id : app.config().list("task")) {
    standing.only.insert(task_named(*plan, ledger, id).id);
  }
  if (!plan->open(standing).empty() && !standing.only.empty() && plan->next(standing) == nullptr) {
    const Task& first = *plan->open(standing).front();
    fail("`{}` cannot start: it waits for {}. Add that with another --task, or run the whole backlog.", first.id,
         some_of(plan->awaited(first)));
  }
  return !plan->open(standing).empty();
}

RunEnded nothing_open(App& app, const Ledger& ledger) {
  const std::string reason = app.config().has("task")
                                 ? fmt::format("{} is not open", some_of(app.config().list("task")))
                                 : fmt::format("no task in {} is open", ledger.name());
  RunEnded ended{Ending::nothing_open, reason, 2};
  if (app.config().flag("json")) {
    print_raw(to_json({epoch_seconds(), ended}) + "\n");
  } else {
    print_line(fmt::format("Nothing to do: {}.", reason));
  }
  return ended;
}

std::unique_ptr<Destination> destination_for(App& app, const Ledger& ledger, const std::string& branch) {
  if (app.config().flag("branch_per_task")) {
    return std::make_unique<TaskBranches>(app.repository(), app.config().text("base_branch", branch));
  }
  return std::make_unique<TargetBranch>(app.repository(), ledger, branch);
}

RunStarted first_event(App& app, const Preparation& prepared, const fs::path& folder,
                       const std::vector<TaskHeld>& held) {
  const Ledger& ledger = *prepared.ledger;
  return {.run = folder.filename(),
          .pid = getpid(),
          .folder = app.repository().root(),
          .source = ledger.source_name(),
          .task_file = ledger.file().empty() ? "" : ledger.name(),
          .target = app.repository().current_branch(),
          .engine = prepared.options.agent.main.engine,
          .model = prepared.options.agent.main.model,
          .slots = prepared.options.slots,
          .checks = common_checks(prepared, ledger.plan()->backlog(), app.repository().root()),
          .held = held};
}

// Not what belongs to that one run: its tasks, its limits, and how it was shown.
std::string options_to_repeat(App& app, const Ledger& ledger) {
  const Strings not_repeated{"task", "max_iterations", "max_time",  "json", "verbose", "feature",
                             "prd",  "prompt",         "plugin_dir"};
  Strings entries{"prd=" + ledger.file().string(),
                  "prompt=" + app.config().path("prompt", app.repository().root()).string()};
  for (const std::string& option : app.config().options_in(Config::Layer::command_line)) {
    for (const std::string& value : contains(not_repeated, option) ? Strings() : app.config().list(option)) {
      entries.push_back(fmt::format("{}={}", option, value));
    }
  }
  return nul_separated(entries);
}

RunEnded run_loop(App& app, Preparation& prepared, const fs::path& origin, const std::vector<TaskHeld>& held,
                  const Observer& observer) {
  const RunOptions& options = prepared.options;
  const std::string branch = app.repository().current_branch();
  const std::unique_ptr<Destination> destination = destination_for(app, *prepared.ledger, branch);
  Journal journal(app.store().new_run(), {observer});
  File::append_to(journal.folder() / k_options_file).write(options_to_repeat(app, *prepared.ledger));
  const std::stop_source stop;
  Agents agents(prepared.engines, prepared.budget, journal, options, stop.get_token());
  Checks checks;
  Run run{{options, app.repository(), app.store(), journal, *prepared.ledger, prepared.policies, branch},
          prepared.prompts,
          agents,
          checks,
          *destination,
          origin,
          app.plugins().secrets(),
          false,
          stop.get_token()};
  Loop loop(run, stop, held);
  const Control control(app.store(), [&](Order order) { loop.steer(std::move(order)); });

  journal.record(first_event(app, prepared, journal.folder(), held));
  run.confined = can_confine(options, &journal);
  if (!options.agent.subagents.empty()
      && !prepared.engines.get(options.agent.main.engine).plugin.has_flag(RALPH_ENGINE_SUBAGENTS)) {
    journal.warn(fmt::format("The engine `{}` cannot be given subagents, so --multi-agent does nothing.",
                             options.agent.main.engine));
  }
  return loop.run();
}

}  // namespace

Preparation::Preparation(App& app, std::unique_ptr<Ledger> backlog)
    : ledger(std::move(backlog)),
      options(all_options(app)),
      policies(make_policies(app)),
      prompts(app.repository().root() / k_settings_folder / "prompts",
              app.config().path("prompt", app.repository().root())),
      engines(app.plugins(), options.agent),
      budget(options.agent, cost_models(app)) {
  require_engines(engines, budget, *ledger->plan());
  add_services(app, policies);
}

bool can_confine(const RunOptions& options, Journal* journal) {
  const std::optional<std::string> obstacle = options.sandbox ? Sandbox::obstacle() : std::nullopt;
  if (obstacle && journal != nullptr) {
    journal->warn(fmt::format("Agents and checks can write anywhere, because {}.", *obstacle));
  }
  return options.sandbox && !obstacle;
}

Strings common_checks(const Preparation& prepared, const Backlog& backlog, const fs::path& folder) {
  Strings commands;
  for (const Check& check : checks_for(prepared.options, backlog, {}, detect_checks(prepared.policies, folder))) {
    commands.push_back(check.command);
  }
  return commands;
}

RunEnded launch(App& app, const fs::path& origin) {
  const RunLog log(app.config());
  const Custody custody(app, [&](const Event& event) { log.observe_recovery(event); });
  require_usable(app.repository());
  std::unique_ptr<Ledger> ledger = open_ledger(app);
  if (!has_work(app, *ledger)) {
    return nothing_open(app, *ledger);
  }
  Preparation prepared(app, std::move(ledger));
  Notifications notifications(app);
  if (prepared.options.isolation == Isolation::never) {
    may_use_checkout(prepared.options, app.repository(), *prepared.ledger, nullptr);
  }
  if (const std::string branch = wanted_branch(app, prepared.ledger->plan()->backlog());
      branch != app.repository().current_branch()) {
    switch_to(app, branch);
    if (!has_work(app, *prepared.ledger)) {
      return nothing_open(app, *prepared.ledger);
    }
  }

  RunState state;
  RunEnded ended = run_loop(app, prepared, origin, custody.held(), [&](const Event& event) {
    state.apply(event);
    log.observe(event, state);
    notifications.observe(event, state);
  });
  if (!app.config().flag("json")) {
    print_line();
    print_report(state, false);
    flush_output();
  }
  return ended;
}

}  // namespace ralph
