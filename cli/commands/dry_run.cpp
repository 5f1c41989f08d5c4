#include "cli/commands/commands.hpp"
#include "cli/launch.hpp"
#include "cli/publishing.hpp"
#include "cli/run_options.hpp"
#include "cli/task_file.hpp"
#include "cli/views/json.hpp"
#include "cli/views/terminal.hpp"
#include "run/placement.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// A branch that exists has its own progress in its own copy of the task file.
std::shared_ptr<const Plan> plan_on(App& app, const Ledger& ledger, const std::string& branch) {
  const std::optional<std::string> tip =
      branch == app.repository().current_branch() ? std::nullopt : app.repository().tip_of(branch);
  const std::optional<std::string> document = tip ? app.repository().file_at(*tip, ledger.name()) : std::nullopt;
  return document ? ledger.parse(*document) : ledger.plan();
}

void rehearse_first_task(App& app, Preparation& prepared, const Plan& plan, Rehearsed& run) {
  const Task& task = *run.order.front();
  const std::vector<Check> checks =
      checks_for(prepared.options, plan.backlog(), task, detect_checks(prepared.policies, app.repository().root()));
  Variables values = task_variables(task);
  values.insert({{"checks", checks_section(checks)},
                 {"context", shared_context(*prepared.ledger, plan.backlog(), prepared.policies)},
                 {"attempt", "1"}});
  const EngineChoice choice = prepared.engines.choices("implement", task, 1).front();
  Request request = prepared.engines.request_for(choice, "implement", run.folder);
  request.prompt = run.prompt = compose_prompt(prepared.prompts, "implement", *prepared.ledger, run.target, values);
  request.prompt_file = app.store().new_run() / fmt::format("logs/0001-{}-implement.prompt", slug_of(task.id));
  request.budget_usd = prepared.budget.left_for(task.id);
  run.engine = choice.label();
  if (const std::optional<Command> command = prepared.engines.rehearse(choice, request)) {
    run.command = command->argv;
    for (const std::string& change : command->environment) {  // The values may be keys.
      run.variables.push_back(change.find('=') == std::string::npos ? "-" + change
                                                                    : change.substr(0, change.find('=')));
    }
  }
}

void print_rehearsal(const Rehearsed& run, const Preparation& prepared, const Strings& advice) {
  const RunOptions& options = prepared.options;
  print_line(fmt::format("A dry run of {}: nothing is changed.", prepared.ledger->name()), Tone::strong);
  print_line(fmt::format("\nTasks, in order{}:", options.slots > 1 ? fmt::format(", {} at once", options.slots) : ""),
             Tone::strong);
  for (const Task* task : run.order) {
    print_line(fmt::format("  {}: {}", one_line(task->id), one_line(task->title)));
  }
  print_line(fmt::format("\nThey land on {}. Agents work in {}, {}.", run.target, run.folder,
                         can_confine(options, nullptr) ? "confined" : "not confined"));
  for (const std::string& line : advice) {
    print_line(line, Tone::warning);
  }
  print_line("\nChecks:", Tone::strong);
  print_line("  " + (run.checks.empty() ? "none for all tasks; name one with --check" : join(run.checks, "\n  ")));
  print_line(fmt::format("\nCommand of the engine {}:", run.engine), Tone::strong);
  print_line("  " + (run.command.empty() ? "none; it is the agent itself" : shell_quoted(run.command)));
  if (!run.variables.empty()) {
    print_line("  with variables set or (-) removed: " + join(run.variables, ", "), Tone::faint);
  }
  print_line("\nPrompt for the first task:", Tone::strong);
  print(run.prompt);
}

}  // namespace

int dry_run_command(App& app) {
  if (!app.store().runner()) {
    require_usable(app.repository());
  }
  Preparation prepared(app, open_ledger(app));
  const Ledger& ledger = *prepared.ledger;
  Rehearsed run;
  run.target = wanted_branch(app, ledger.plan()->backlog());
  const std::shared_ptr<const Plan> plan = plan_on(app, ledger, run.target);
  for (const std::string& id : prepared.options.only) {
    task_named(*plan, ledger, id);
  }
  const Standing standing{.only = prepared.options.only, .parallel = prepared.options.slots > 1};
  run.order = plan->order(standing);
  run.checks = common_checks(prepared, plan->backlog(), app.repository().root());
  run.folder = feature_folder(app).value_or(place_work(prepared.options, app.repository(), ledger, nullptr).in_checkout
                                                ? app.repository().root()
                                                : worktree_pool(app.repository()) / "1");
  if (uses_mirror(app.config())) {
    run.target = "the remote's " + run.target;
  } else if (app.config().flag("branch_per_task") || makes_pull_requests(app.config())) {
    run.target = "branches of their own, from " + app.config().text("base_branch", run.target);
  }
  if (!run.order.empty()) {
    rehearse_first_task(app, prepared, *plan, run);
  }
  if (app.config().flag("json")) {
    print_raw(dry_run_json(run));
  } else if (run.order.empty()) {
    print_line(fmt::format("No task in {} can start; `ralph tasks` shows why.", ledger.name()));
  } else {
    print_rehearsal(run, prepared, inherited_files(app).advice(app.repository().root()));
  }
  return !run.order.empty() ? 0 : plan->open(standing).empty() ? 2 : 1;
}

}  // namespace ralph
