// pause, resume, stop and retry: the commands that steer a run from another terminal.
#include "cli/commands/commands.hpp"
#include "cli/control.hpp"
#include "cli/last_options.hpp"
#include "cli/views/follower.hpp"
#include "cli/views/terminal.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

int steer(App& app, const Order& order, std::string_view confirmation) {
  Follower run(app.store());
  run.refresh();
  if (run.is_live()) {
    require_heeded(order, run.state());
  }
  send_order(run.store(), order);
  print_line(confirmation);
  return 0;
}

}  // namespace

int pause_command(App& app) {
  return steer(
      app, {Order::Kind::pause},
      "Pausing. Running tasks go on to their end; when `ralph status` shows none, the checkout is yours to edit. "
      "Then `ralph resume`.");
}

int resume_command(App& app) { return steer(app, {Order::Kind::resume}, "Resumed."); }

int stop_command(App& app) {
  return app.config().flag("now")
             ? steer(app, {Order::Kind::interrupt}, "Stopping now. Unfinished work is kept for the next run.")
             : steer(app, {Order::Kind::stop},
                     "Stopping when the running tasks have ended. `ralph stop --now` does not wait.");
}

int retry_command(App& app) {
  const std::string& id = app.words()[0];
  const Store store = store_to_watch(app.store());
  const std::optional<fs::path> latest = store.latest_run();
  if (store.runner() && latest) {
    const RunState state = read_run(*latest);
    if (const TaskRecord* task = state.find(id); task == nullptr || !task->held || task->running) {
      fail("the running ralph has not put down a task `{}`. `ralph status` shows those that it has.", one_line(id));
    }
    if (app.config().flag("dry_run")) {
      print_line("The running ralph would try it again when a slot is free.");
      return 0;
    }
    return steer(app, {Order::Kind::retry, id}, "It will be tried again when a slot is free.");
  }
  app.config().set("task", id);
  repeat_last_run(app);
  return run_backlog(app);
}

}  // namespace ralph
