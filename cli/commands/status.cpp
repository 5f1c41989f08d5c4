#include "cli/commands/commands.hpp"
#include "cli/control.hpp"
#include "cli/views/follower.hpp"
#include "cli/views/json.hpp"
#include "cli/views/report.hpp"
#include "cli/views/terminal.hpp"
#include "system/text.hpp"

namespace ralph {

int status_command(App& app) {
  const Store store = store_to_watch(app.store());
  const std::optional<int> runner = store.runner();
  const std::optional<fs::path> latest = store.latest_run();
  const RunState state = latest ? read_run(*latest) : RunState();
  const bool is_live = runner == state.run().pid;
  if (app.config().flag("json")) {
    print_raw(status_json(state, is_live));
  } else if (!latest) {
    print_line("There has been no run here yet. `ralph tasks` shows the backlog, and `ralph` starts on it.");
  } else {
    const RunStarted& run = state.run();
    print_line(fmt::format("{} on {} in {}, started {}", run.task_file.empty() ? run.source : run.task_file, run.target,
                           run.folder, local_time(state.started(), "%Y-%m-%d %H:%M")),
               Tone::faint);
    print_report(state, is_live);
  }
  return 0;
}

}  // namespace ralph
