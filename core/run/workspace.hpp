#pragma once

#include "run/bookkeeping.hpp"
#include "run/run.hpp"

namespace ralph {

// A folder in which one task at a time is worked on, on a branch of the slot's own: the person's checkout, or a
// worktree from the pool. One thread uses it at a time.
class Workspace {
public:
  // Does no I/O.
  Workspace(const Ground& ground, int slot, fs::path folder, Strings empty_folders = {});

  int slot() const { return m_slot; }
  const fs::path& folder() const { return m_git.folder(); }
  bool is_checkout() const { return folder() == m_ground.repository.root(); }
  const std::string& branch() const { return m_branch; }
  const Git& git() const { return m_git; }
  const Ground& ground() const { return m_ground; }
  const Repository& repository() const { return m_worktree ? *m_worktree : m_ground.repository; }
  Bookkeeping& bookkeeping() { return m_bookkeeping; }

  // Set by `open`. Policies may add to its environment.
  Site& site() { return m_site; }

  // Creates the worktree or leaves the home branch, once. What an earlier run left in a worktree is saved.
  void open(const Run& run);

  // Takes over the folder as a dead runner left it. Returns false if it is no longer there.
  bool adopt();

  // Returns a checkout to its home branch, and deletes the slot's branch. The work must have been saved.
  void close();

  // Leaves everything as it is, for the next run to recover.
  void abandon() { m_is_open = false; }

  // Between these two, the checkout's bookkeeping is guarded. A landing ends a task too.
  void begin_task();
  void end_task();

  // Makes the folder hold exactly `commit`, apart from ignored files and a checkout's bookkeeping. Whatever else it
  // holds is lost, unless it was saved.
  void reset_to(const std::string& commit);

  // Adds what `work` changed to the files and the index. Returns the files that are left with conflicts.
  Strings apply(const std::string& work);

  // Checks out `work` as a commit on top of `onto`. Nothing if they conflict.
  std::optional<std::string> rebase(const std::string& work, const std::string& onto);

  // Something other than this class is about to change the folder.
  void hand_over();
  void hand_to_agent();
  bool was_handed_over() const { return m_is_open && m_may_have_untracked_files; }

  // Whether anything has been done since `hand_over` that left a trace in HEAD's reflog.
  bool head_was_used() const;

  // Whether a file has been untouched since before the checkout was opened. If it is untracked, git then ignored it.
  bool is_the_persons(const std::string& path) const {
    return change_time(folder() / path).value_or(INT64_MAX) < m_opened_at;
  }

  // Where the home branch was at the last reset.
  const std::string& home_tip() const { return m_home_tip; }
  void set_home_tip(std::string commit) { m_home_tip = std::move(commit); }

  // The files and the index are those of `commit`, which the slot's branch points to.
  void now_holds(std::string commit);
  bool holds(const std::string& commit) const { return m_holds == commit; }

  // The index is about to get files that no commit on the branch has.
  void now_holds_more() { m_holds.clear(); }

  // Untracked files that must survive the next reset. They are moved to the run's folder.
  void keep_through_reset(Strings paths) { m_kept = std::move(paths); }

  // Removes the locks and the unfinished merge or rebase that an agent may have left. The files stay as they are.
  void clear_the_way();

private:
  void create_worktree();
  Strings pick(const Strings& options_and_commit);
  std::string run_despite_permissions(const Strings& arguments) const;
  void move_kept_files();
  void remove_untracked_files();
  void update_submodules();
  size_t reflog_size() const;

  const Ground& m_ground;
  int m_slot;
  Git m_git;
  std::string m_branch;
  Bookkeeping m_bookkeeping;
  std::unique_ptr<Repository> m_worktree;
  Site m_site;
  bool m_is_open = false;
  std::optional<int64_t> m_opened_at;  // By the clock of files.
  std::string m_holds;                 // Empty if it is not known.
  bool m_may_have_untracked_files = false;
  std::string m_home_tip;
  size_t m_reflog_size = 0;
  Strings m_kept;
  Strings m_empty_folders;
};

}  // namespace ralph
