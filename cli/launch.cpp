#include "cli/launch.hpp"

#include <unistd.h>

#include <algorithm>

#include "cli/control.hpp"
#include "cli/last_options.hpp"
#include "cli/mirror.hpp"
#include "cli/notifications.hpp"
#include "cli/publishing.hpp"
#include "cli/task_file.hpp"
#include "cli/views/live_view.hpp"
#include "cli/views/report.hpp"
#include "cli/views/terminal.hpp"
#include "run/placement.hpp"
#include "system/environment.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

Strings chosen_tasks(App& app, const Ledger& ledger, const Plan& plan) {
  Strings ids;
  for (const std::string& id : app.config().list("task")) {
    ids.push_back(task_named(plan, ledger, id).id);
  }
  return ids;
}

// Returns whether there is anything to do.
bool has_work(App& app, const Ledger& ledger, const Plan& plan) {
  const Strings chosen = chosen_tasks(app, ledger, plan);
  const Standing standing{.only = {chosen.begin(), chosen.end()}};
  if (!plan.open(standing).empty() && !standing.only.empty() && plan.next(standing) == nullptr) {
    const Task& first = *plan.open(standing).front();
    fail("`{}` cannot start: it waits for {}. Add that with another --task, or run the whole backlog.", first.id,
         some_of(plan.awaited(first)));
  }
  return !plan.open(standing).empty();
}

RunEnded nothing_open(App& app, const Ledger& ledger) {
  const std::string reason = app.config().has("task")
                                 ? fmt::format("{} is not open", some_of(app.config().list("task")))
                                 : fmt::format("no task in {} is open", ledger.name());
  RunEnded ended{Ending::nothing_open, reason, 2};
  if (app.config().flag("watch")) {
    return ended;
  }
  if (app.config().flag("json")) {
    print_raw(to_json({epoch_seconds(), ended}) + "\n");
  } else {
    print_line(fmt::format("Nothing to do: {}.", reason));
    if (app.config().has("feature")) {
      print_line("That is the feature's own copy. For a new backlog, give the feature a new name.");
    }
    const bool was_found = !ledger.file().empty() && !app.config().has("prd") && !app.config().has("task");
    if (const Strings others = was_found ? other_open_backlogs(app, ledger) : Strings(); !others.empty()) {
      print_line(fmt::format("There are open tasks in {}; name such a file with --prd if it is the one you mean.",
                             some_of(others)));
    }
  }
  return ended;
}

// Those of notifiers that this run does not use are no business of agents either. Looking loads their libraries.
Strings secrets_of(App& app) {
  Strings secrets = app.plugins().secrets();
  if (std::ranges::any_of(environment_with({}), [](const std::string& entry) {
        return entry.starts_with("RALPH_") && !entry.starts_with("RALPH_TRACE=");
      })) {
    for (const Descriptor* notifier : app.plugins().catalog().all(PluginKind::notifier)) {
      secrets = joined({secrets, notifier->info.secrets});
    }
  }
  return secrets;
}

RunStarted first_event(App& app, const Preparation& prepared, const fs::path& folder,
                       const std::vector<TaskHeld>& held) {
  const Ledger& ledger = *prepared.ledger;
  const std::optional<Upstream> upstream = upstream_of_mirror(app.config());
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
          .held = held,
          .only = chosen_tasks(app, ledger, *ledger.plan()),
          .upstream = upstream ? upstream->name() : "",
          .passed_over = {prepared.options.passed_over.begin(), prepared.options.passed_over.end()}};
}

RunEnded run_loop(App& app, Preparation& prepared, const fs::path& origin, const std::vector<TaskHeld>& held,
                  const Observer& observer) {
  const RunOptions& options = prepared.options;
  const std::string branch = app.repository().current_branch();
  const std::stop_source stop;
  Publisher publisher(app, *prepared.ledger, stop.get_token());
  Journal journal(app.store().new_run(), {observer});
  remember_options(app, *prepared.ledger, journal.folder());
  Agents agents(prepared.engines, prepared.budget, journal, options, stop.get_token());
  Checks checks;
  Run run{{options, app.repository(), app.store(), journal, *prepared.ledger, prepared.policies, branch},
          prepared.prompts,
          agents,
          checks,
          publisher.destination(),
          publisher.claims(),
          origin,
          secrets_of(app),
          false,
          stop.get_token()};
  Loop loop(run, stop, held);
  const Control control(app.store(), [&](Order order) {
    if (order.kind == Order::Kind::interrupt) {
      app.plugins().tell_to_stop();
    }
    loop.steer(std::move(order));
  });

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

RunEnded launch(App& app, const Custody& custody, const fs::path& origin, Console& console, PassedOver* passed_over) {
  require_usable(app.repository());
  const bool is_mirror = uses_mirror(app.config());
  if (is_mirror) {
    refresh_mirror(app);
  }
  std::unique_ptr<Ledger> ledger = open_ledger(app);
  const auto is_idle = [&](const Ledger& backlog) {
    const std::shared_ptr<const Plan> plan = backlog.plan();
    return passed_over == nullptr ? !has_work(app, backlog, *plan)
                                  : plan->next({.set_aside = passed_over->still_in(*plan)}) == nullptr;
  };
  if (is_idle(*ledger)) {
    return nothing_open(app, *ledger);
  }
  Preparation prepared(app, std::move(ledger));
  Notifications notifications(app);
  if (prepared.options.isolation == Isolation::never) {
    place_work(prepared.options, app.repository(), *prepared.ledger, nullptr);
  }
  const std::string current = app.repository().current_branch();
  if (const std::string branch = is_mirror ? current : wanted_branch(app, prepared.ledger->plan()->backlog());
      branch != current) {
    switch_to(app, branch);
    if (is_idle(*prepared.ledger)) {
      return nothing_open(app, *prepared.ledger);
    }
  }
  if (passed_over != nullptr) {
    prepared.options.passed_over = passed_over->still_in(*prepared.ledger->plan());
  }

  std::optional<LiveView> view(std::in_place, app.config(), console);
  RunState state;
  RunEnded ended = run_loop(app, prepared, origin, custody.held(), [&](const Event& event) {
    state.apply(event);
    view->observe(event, state);
    notifications.observe(event, state);
  });
  view.reset();
  if (!app.config().flag("json")) {
    print_line();
    print_report(report_on(state, false));
    flush_output();
  }
  if (is_mirror) {
    catch_up(app.config(), origin);
  }
  if (passed_over != nullptr) {
    passed_over->add_what_was_put_down(state, *prepared.ledger->plan());
  }
  return ended;
}

}  // namespace ralph
