#include "cli/commands/commands.hpp"
#include "cli/control.hpp"
#include "cli/publishing.hpp"
#include "cli/relocation.hpp"
#include "cli/short_forms.hpp"
#include "cli/task_file.hpp"
#include "cli/views/asking.hpp"
#include "cli/views/terminal.hpp"
#include "cli/watch.hpp"

namespace ralph {

int run_backlog(App& app) {
  if (app.config().flag("dry_run")) {
    return dry_run_command(app);
  }
  const fs::path origin = app.repository().root();
  move_to_feature(app);
  std::optional<Custody> custody(std::in_place, app);
  app.read_project_settings();
  if (uses_mirror(app.config())) {
    custody.reset();
    move_to_mirror(app);
    custody.emplace(app);
  }
  std::optional<Console> console(std::in_place);
  if (app.config().flag("watch")) {
    return watch(app, *custody, origin, *console);
  }
  const RunEnded ended = launch(app, *custody, origin, *console);
  custody.reset();
  console.reset();
  const bool may_ask = ended.ending == Ending::incomplete && is_interactive() && !app.config().flag("json");
  if (may_ask && offer_to_merge(app) == 0 && open_ledger(app)->plan()->open().empty()) {
    return 0;
  }
  return ended.exit_status;
}

int run_command(App& app) {
  take_short_forms(app);
  return run_backlog(app);
}

}  // namespace ralph
