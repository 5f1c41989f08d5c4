#include <algorithm>

#include "cli/checkout.hpp"
#include "cli/commands/commands.hpp"
#include "cli/custody.hpp"
#include "cli/last_options.hpp"
#include "cli/publishing.hpp"
#include "cli/relocation.hpp"
#include "cli/task_file.hpp"
#include "cli/views/terminal.hpp"
#include "run/shelf.hpp"
#include "run/trailers.hpp"
#include "run/workspace.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// The latest commit that landed the task, unless that has been undone since.
std::optional<std::string> landing_of(const Git& git, const std::string& id) {
  for (const std::string& entry :
       git.paths({"log", "-z", "--no-show-signature", "--format=%H%n%B", "--fixed-strings",
                  "--grep=" + trailer(k_task_trailer, id), "--grep=" + trailer(k_undo_trailer, id)})) {
    if (has_trailer(entry, k_undo_trailer, id)) {
      break;
    }
    if (has_trailer(entry, k_task_trailer, id)) {
      return entry.substr(0, entry.find('\n'));
    }
  }
  return std::nullopt;
}

// Stages the reverse of the commit's work. Its tick and progress entry are left out: later ones stand beside them.
void revert_work(const Git& git, const Ledger& ledger, const std::string& commit) {
  Strings diff{"diff-tree", "-r", "-p", "--binary", "--full-index", commit, commit + "^", "--"};
  for (const fs::path& record : ledger.records()) {
    if (is_within(record, git.folder())) {
      diff.push_back(":(exclude,literal)" + ledger.name_of(record));
    }
  }
  const std::string patch = git.attempt(diff).output;
  if (patch.empty() || git.attempt({"apply", "--3way", "--index", "--whitespace=nowarn"}, patch).ok()) {
    return;
  }
  const Strings conflicts = git.unmerged();
  git({"reset", "--quiet", "--merge"});
  fail("later work has changed the same lines{}, so nothing was undone. Undo that work first, or use `git revert {}`.",
       conflicts.empty() ? "" : " of " + some_of(conflicts), commit.substr(0, 10));
}

// If anything fails, nothing has changed.
void commit_undo(const Repository& repository, const Ledger& ledger, const std::string& id, const std::string& commit) {
  const Git& git = repository.git();
  const std::optional<std::string> document = read_file(ledger.file());
  const Edit reopening{ledger.file(), document, document ? ledger.with_state(*document, {id, TaskState::open}) : ""};
  revert_work(git, ledger, commit);
  try {
    if (document) {
      reopening.apply();
    }
    git.on_paths({"add"},
                 contains(ledger.committed_files(repository), ledger.name()) ? Strings{ledger.name()} : Strings());
    git({"commit", "--quiet", "--allow-empty", "--file=-"}, undo_message(repository.commit(commit), id));
  } catch (const Error&) {
    git.attempt({"reset", "--quiet", "--merge"});
    if (document) {
      reopening.undo();
    }
    throw;
  }
  if (!document) {
    ledger.record({.id = id, .state = TaskState::open, .note = "Its commit " + commit + " was reverted."});
  }
}

// The views show the latest run, which may have been of another branch or backlog.
void tell_views(App& app, const Ledger& ledger, TaskUndone event) {
  const std::optional<fs::path> latest = app.store().latest_run();
  const RunStarted run = latest ? read_run_start(*latest) : RunStarted();
  if (latest && run.target == app.repository().current_branch()
      && run.task_file == (ledger.file().empty() ? "" : ledger.name())) {
    Journal(*latest, {}).record(std::move(event));
  }
}

void announce_undo(App& app, const Ledger& ledger, const Plan& plan, const std::string& id, const std::string& commit) {
  print_line(
      fmt::format("Reverted {} on {} and reopened {}.", commit.substr(0, 7), app.repository().current_branch(), id));
  if (is_shared(app.config())) {
    print_line("The workers see that once you `git push`.");
  } else {
    tell_views(app, ledger, {id, commit});
  }
  for (const Task& other : plan.tasks()) {
    if (other.state == TaskState::done && contains(other.depends_on, id)) {
      print_warning(fmt::format("{} is done and depends on it; you may want to undo that too", other.id));
    }
  }
}

}  // namespace

int undo_command(App& app) {
  repeat_last_run(app);
  move_to_feature(app);
  const Custody custody(app);
  const Git& git = app.repository().git();
  require_usable(app.repository());
  const std::unique_ptr<Ledger> ledger = open_ledger(app);
  const std::shared_ptr<const Plan> plan = ledger->plan();
  // A service no longer lists what is closed.
  const bool is_closed = ledger->file().empty() && plan->find(app.words()[0]) == nullptr;
  const Task task =
      is_closed ? Task{.id = app.words()[0], .state = TaskState::done} : task_named(*plan, *ledger, app.words()[0]);
  const std::optional<std::string> commit = landing_of(git, task.id);
  if (task.state != TaskState::done) {
    fail("`{}` is not done, so there is nothing to undo", task.id);
  }
  if (!commit) {
    fail("no commit on {} lands `{}`, so there is nothing to undo", app.repository().current_branch(), task.id);
  }
  Strings changed = git.paths({"diff", "--name-only", "-z", "HEAD", "--"});
  std::erase_if(changed, [&](const std::string& path) { return ledger->is_record(path); });
  if (!changed.empty()) {
    fail("the checkout has uncommitted changes ({}). Commit or stash them first.", some_of(changed));
  }
  commit_undo(app.repository(), *ledger, task.id, *commit);
  announce_undo(app, *ledger, *plan, task.id, *commit);
  return 0;
}

}  // namespace ralph
