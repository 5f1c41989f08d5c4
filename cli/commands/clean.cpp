#include <csignal>

#include "cli/checkout.hpp"
#include "cli/commands/commands.hpp"
#include "cli/custody.hpp"
#include "cli/views/asking.hpp"
#include "cli/views/terminal.hpp"
#include "run/placement.hpp"
#include "run/shelf.hpp"
#include "run/workspace.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// Planning takes no lock. Its folder's name ends with its process id.
bool is_still_planning(const fs::path& folder) {
  const std::string name = folder.filename();
  const size_t pid = parse_count(name.substr(name.rfind('-') + 1)).value_or(0);
  return pid > 0 && kill(static_cast<pid_t>(pid), 0) == 0;
}

class Cleaner {
public:
  explicit Cleaner(App& app) : m_app(app), m_is_dry_run(app.config().flag("dry_run")) {}

  void remove_worktrees(const Repository& checkout) {
    for (const fs::path& folder : glob(worktree_pool(checkout), "*")) {
      const Completed status = Git(folder).attempt({"status", "--porcelain"});
      if (status.ok() && folder.filename().string().starts_with("shared-")) {  // A mirror has a pool of its own.
        const Repository mirror(folder);
        if (Store(mirror).runner()) {
          continue;
        }
        remove_worktrees(mirror);
      }
      const bool may_go = (status.ok() && status.output.empty())
                          || may_discard("the worktree " + folder.string() + ", which has uncommitted files");
      if (may_go && announce("the worktree " + folder.string())) {
        if (const Completed head = Git(folder).attempt({"rev-parse", "--verify", "HEAD"}); head.ok()) {
          save_to_reflog(checkout.git(), std::string(trim(head.output)), "the worktree " + folder.string());
        }
        m_app.repository().git().attempt({"worktree", "remove", "--force", "--force", folder});
        fs::remove_all(folder);
      }
    }
  }

  // The latest run stays: it is what `status` shows, and it knows the work that is held.
  void remove_old_runs() {
    std::vector<fs::path> runs = m_app.store().runs();
    runs.resize(runs.empty() ? 0 : runs.size() - 1);
    std::erase_if(runs, [&](const fs::path& run) {
      const bool holds_files = !glob(run, "logs/*-run-files").empty() || !glob(run, "logs/*-run-undone-*").empty();
      return holds_files && !may_discard(fmt::format("{}, which has files that were set aside", run.string()));
    });
    remove_folders(runs, "the transcripts of " + count_of(runs.size(), "earlier run"));
  }

  void remove_old_plans() {
    std::vector<fs::path> plans = glob(m_app.store().folder(), "plans/*");
    std::erase_if(plans, is_still_planning);
    remove_folders(plans, "the drafts and transcripts of " + count_of(plans.size(), "plan"));
  }

  void remove_browser_logins() {
    const fs::path folder = m_app.store().folder() / "browser";
    const size_t count = glob(folder, "slot-*/context-*").size();
    const std::string what =
        fmt::format("the folder {}, with the logins of {}", folder.string(), count_of(count, "browser context"));
    if (count > 0 && may_discard(what)) {
      remove_folders({folder}, what);
    }
  }

  void remove_held_work(const Custody& custody) {
    for (const TaskHeld& task : custody.held()) {
      const std::string what =
          fmt::format("the branch {} ({}: {})", task.branch, word_for(task.hold), one_line(task.title, 60));
      if (!task.branch.empty() && may_discard(what) && announce(what)) {
        custody.discard(task);
      }
    }
  }

  bool did_anything() const { return m_did_anything; }

private:
  void remove_folders(const std::vector<fs::path>& folders, const std::string& what) {
    if (!folders.empty() && announce(what)) {
      for (const fs::path& folder : folders) {
        fs::remove_all(folder);
      }
    }
  }

  bool may_discard(const std::string& what) {
    const bool agreed =
        m_app.config().flag("yes") || (!m_is_dry_run && is_interactive() && confirm("Delete " + what + "?"));
    if (!agreed) {
      m_did_anything = true;
      print_line("Kept " + what + ". --yes deletes it.", Tone::faint);
    }
    return agreed;
  }

  // Returns whether to do it.
  bool announce(const std::string& what) {
    m_did_anything = true;
    print_line((m_is_dry_run ? "Would remove " : "Removing ") + what);
    return !m_is_dry_run;
  }

  App& m_app;
  bool m_is_dry_run;
  bool m_did_anything = false;
};

}  // namespace

int clean_command(App& app) {
  const Custody custody(app);
  Cleaner cleaner(app);
  cleaner.remove_worktrees(app.repository());
  cleaner.remove_old_runs();
  cleaner.remove_old_plans();
  cleaner.remove_browser_logins();
  cleaner.remove_held_work(custody);
  if (!cleaner.did_anything()) {
    print_line("There is nothing to clean.");
  }
  return 0;
}

}  // namespace ralph
