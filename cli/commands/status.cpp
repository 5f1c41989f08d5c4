#include "cli/commands/commands.hpp"
#include "cli/views/follower.hpp"
#include "cli/views/json.hpp"
#include "cli/views/report.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// Not in the checkout unless that is asked for: there a run would take it for an agent's work.
fs::path save_report(App& app, const Follower& run) {
  fs::path file = app.words().empty() ? run.run_folder() / "report.md" : fs::path(app.words()[0]);
  if (run.run_folder().empty()) {
    fail("there has been no run here yet, so there is no report to save");
  }
  if (const std::string old = read_file(file, 100).value_or(""); !old.empty() && !old.starts_with("# Report: ")) {
    fail("{} exists and is not a report. Choose another name, or remove it first.", file.string());
  }
  replace_file(file, markdown_of(report_on(run.state(), run.is_live(), SIZE_MAX)));
  return file;
}

}  // namespace

int status_command(App& app) {
  if (!app.words().empty() && !app.config().flag("save")) {
    fail("`ralph status` takes a file only after --save. For one task, see `ralph logs {}`.",
         shell_quoted({one_line(app.words()[0])}));
  }
  Follower run(app.store());
  run.refresh();
  const fs::path saved = app.config().flag("save") ? save_report(app, run) : fs::path();
  if (app.config().flag("json")) {
    print_raw(status_json(run.state(), run.is_live()));
  } else if (run.run_folder().empty()) {
    print_line("There has been no run here yet. `ralph tasks` shows the backlog, and `ralph` starts on it.");
  } else {
    const Report report = report_on(run.state(), run.is_live());
    print_line(report.subject, Tone::faint);
    print_report(report);
    print(saved.empty() ? "" : fmt::format("Saved as {}\n", saved.string()));
  }
  return 0;
}

}  // namespace ralph
