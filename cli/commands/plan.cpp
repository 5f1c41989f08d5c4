#include "cli/commands/commands.hpp"
#include "cli/planning/planner.hpp"
#include "cli/task_file.hpp"
#include "cli/views/asking.hpp"
#include "cli/views/event_text.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

Draft draft_with_answers(App& app, const PlanRequest& request, Planner& planner) {
  const bool may_ask = !request.is_conversion && !app.config().flag("yes") && is_interactive();
  const Planner::Study study = may_ask ? planner.study() : Planner::Study();
  return planner.write(study.findings, put_questions(study.questions));
}

// With the commands, which a run would execute and so deserve a look.
void print_planned_stories(const Backlog& backlog) {
  print_line();
  for (const Task& task : backlog.tasks) {
    print(fmt::format("{}  {}", one_line(task.id, 40), one_line(task.title)));
    print_line(task.depends_on.empty() ? "" : fmt::format("  (after {})", one_line(some_of(task.depends_on))),
               Tone::faint);
    for (const std::string& command : task.verify) {
      print_line("  verified by: " + command, Tone::faint);
    }
  }
  for (const std::string& command : backlog.checks) {
    print_line("All are checked by: " + command, Tone::faint);
  }
  print_line();
}

bool is_default_backlog(App& app, const fs::path& file) {
  try {
    return open_ledger(app)->file() == file;
  } catch (const Error&) {
    return false;  // There are several, or another is malformed.
  }
}

// `files` are relative to the current folder, and the last is the backlog.
void print_steps_after_planning(App& app, const Strings& files, const std::string& branch) {
  const std::string names = shell_quoted(files);
  const bool is_found = is_default_backlog(app, fs::weakly_canonical(fs::absolute(files.back())));
  print_line("\nNext:", Tone::strong);
  print_line("  Read the plan, and edit it as you like.");
  print_line(fmt::format("  Commit it: git add {0} && git commit -m 'Add a plan' {0}", names));
  print_line(fmt::format("  Start the work{}: ralph{}", branch.empty() ? "" : ", which lands on " + branch,
                         is_found ? "" : " --prd " + shell_quoted({files.back()})));
}

}  // namespace

int plan_command(App& app) {
  app.read_project_settings();
  const PlanRequest request = read_plan_request(app, app.words()[0]);
  Planner planner(app, request);
  const auto print_records = [&] {
    print_line(fmt::format("Cost: {}. Transcripts and drafts: {}", cost_text(planner.totals()),
                           fs::proximate(planner.folder()).string()),
               Tone::faint);
  };
  try {
    const Draft draft = draft_with_answers(app, request, planner);
    print_planned_stories(draft.backlog);
    const fs::path& root = app.repository().root();
    Strings written;
    for (const std::string& name : request.results()) {
      written.push_back(fs::proximate(root / write_new_file(root, name, draft.files.at(name))));
      print_line("Wrote " + written.back(), Tone::good);
    }
    print_records();
    print_steps_after_planning(app, written, draft.backlog.branch);
    return 0;
  } catch (const Halt& halt) {
    print_records();
    print_error(halt.ending() == Ending::interrupted ? "interrupted; no file was changed" : halt.what());
    return halt.ending() == Ending::interrupted ? 130 : halt.ending() == Ending::limit ? 3 : 1;
  }
}

}  // namespace ralph
