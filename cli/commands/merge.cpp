#include <algorithm>
#include <cstdlib>

#include "cli/commands/commands.hpp"
#include "cli/last_options.hpp"
#include "cli/launch.hpp"
#include "cli/relocation.hpp"
#include "cli/task_file.hpp"
#include "cli/views/asking.hpp"
#include "cli/views/terminal.hpp"
#include "run/placement.hpp"
#include "run/shelf.hpp"
#include "run/trailers.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// Removed again whatever happens in it.
class ScratchWorktree {
public:
  explicit ScratchWorktree(const Repository& repository)
      : m_repository(repository), m_git(worktree_pool(repository) / "merge") {
    fs::remove_all(m_git.folder());
    repository.git()({"worktree", "add", "--quiet", "--force", "--force", "--detach", m_git.folder(), "HEAD"});
  }
  ScratchWorktree(const ScratchWorktree&) = delete;
  ~ScratchWorktree() { m_repository.git().attempt({"worktree", "remove", "--force", m_git.folder()}); }

  const Git& git() const { return m_git; }

private:
  const Repository& m_repository;
  Git m_git;
};

// The editor needs the terminal, so it does not run under a keeper. As in git, its setting is a shell command.
bool edit(const Git& git, const Strings& files) {
  const Completed editor = run_to_end({{"git", "var", "GIT_EDITOR"}, git.folder()}, Seconds(10));
  Strings paths;
  for (const std::string& file : files) {
    paths.push_back(git.folder() / file);
  }
  return editor.ok() && std::system(fmt::format("{} {}", trim(editor.output), shell_quoted(paths)).c_str()) == 0;
}

// Returns whether the task's branch now holds work that applies to HEAD.
bool resolve_by_hand(const Repository& repository, const TaskHeld& task) {
  const ScratchWorktree worktree(repository);
  const Git& git = worktree.git();
  const std::string work = work_on(repository, task.branch, repository.resolve("HEAD").value());
  git.attempt({"cherry-pick", "--no-commit", work});
  for (Strings files = git.unmerged(); !files.empty(); files = files_with_markers(git, "HEAD")) {
    print_line(fmt::format("{}: there are conflicts in {}.", one_line(task.task), some_of(files)));
    if (!confirm("Open them in your editor?") || !edit(git, files)) {
      git({"add", "--all"});
      save_to_reflog(git, git({"commit-tree", "-p", "HEAD", git({"write-tree"})}, unfinished_message(task.task)),
                     "an unfinished merge");
      return false;
    }
    git({"add", "--all"});
  }
  save_to_reflog(git, work, "the branch " + task.branch);
  git({"update-ref", "refs/heads/" + task.branch,
       git({"commit-tree", "-p", "HEAD", git({"write-tree"})}, repository.commit(work).message)});
  return true;
}

std::vector<TaskHeld> conflicts_among(std::vector<TaskHeld> held, const std::string& target) {
  std::erase_if(held, [&](const TaskHeld& task) { return task.hold != Hold::conflict || task.target != target; });
  return held;
}

void list_conflicts(const std::vector<TaskHeld>& conflicts) {
  print_line(
      fmt::format("\nThe finished work of {} conflicts with what has landed:", count_of(conflicts.size(), "task")),
      Tone::strong);
  for (const TaskHeld& task : conflicts) {
    print_line(fmt::format("  {}  {}", task.branch, one_line(task.title, 80)));
  }
}

// As the latest run left them. Nothing if there are none.
std::optional<int> rehearse_merge(App& app) {
  const std::optional<fs::path> latest = store_to_watch(app.store()).latest_run();
  const RunState state = latest ? read_run(*latest) : RunState();
  std::vector<TaskHeld> conflicts = conflicts_among(state.held(), state.run().target);
  std::erase_if(conflicts, [&](const TaskHeld& task) { return !app.repository().tip_of(task.branch); });
  if (conflicts.empty()) {
    return std::nullopt;
  }
  list_conflicts(conflicts);
  return 0;
}

std::string choose_what_to_do(const std::vector<TaskHeld>& conflicts) {
  list_conflicts(conflicts);
  print_line(
      "\n  1  Have an agent try again\n  2  Resolve them in your editor, one by one\n  3  Delete these branches; the "
      "tasks will be done afresh\n  4  Abort: change nothing, and exit with an error\n  5  Keep the branches for later "
      "(default)");
  if (!is_interactive()) {
    print_line("\nRun `ralph merge` on a terminal to choose. Every run also has an agent try again.");
    return "4";
  }
  while (true) {
    std::string answer = ask("Choose [1-5]:").value_or("");
    if (contains({"", "1", "2", "3", "4", "5"}, answer)) {
      return answer;
    }
  }
}

// Returns the tasks that a run should now land, or else the exit status if that is settled.
std::variant<Strings, int> settle_conflicts(App& app, const Custody& custody, const std::vector<TaskHeld>& conflicts) {
  const std::string choice = choose_what_to_do(conflicts);
  Strings ready;
  const bool deletes =
      choice == "3" && confirm(fmt::format("Delete the work of {}?", count_of(conflicts.size(), "task")));
  for (const TaskHeld& task : conflicts) {
    if (choice == "1" || (choice == "2" && resolve_by_hand(app.repository(), task))) {
      ready.push_back(task.task);
    } else if (deletes) {
      custody.discard(task);
      print_line("Deleted " + task.branch);
    }
  }
  return choice == "4" ? std::variant<Strings, int>(1) : ready;
}

}  // namespace

std::optional<int> offer_to_merge(App& app) {
  std::variant<Strings, int> settled;
  {
    const Custody custody(app);
    const std::vector<TaskHeld> conflicts = conflicts_among(custody.held(), app.repository().current_branch());
    if (conflicts.empty()) {
      return std::nullopt;
    }
    settled = settle_conflicts(app, custody, conflicts);
  }
  const Strings* ready = std::get_if<Strings>(&settled);
  if (ready == nullptr || ready->empty()) {
    return ready == nullptr ? 1 : 0;
  }
  app.config().set("task", ready->front());
  for (const std::string& id : std::span(*ready).subspan(1)) {
    app.config().add("task", {"", id, "", Config::Layer::command_line});
  }
  Custody custody(app);
  Console console;
  return launch(app, custody, app.repository().root(), console).exit_status;
}

int merge_command(App& app) {
  const bool is_dry = app.config().flag("dry_run");
  if (!is_dry) {
    repeat_last_run(app);
    move_to_feature(app);
  }
  const std::optional<int> status = is_dry ? rehearse_merge(app) : offer_to_merge(app);
  if (!status) {
    print_line("No finished work on this branch is waiting because of a conflict.");
  }
  return status.value_or(0);
}

}  // namespace ralph
