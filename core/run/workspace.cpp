#include "run/workspace.hpp"

#include "run/leftovers.hpp"
#include "run/shelf.hpp"
#include "system/ports.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

std::string slot_branch(const Store& store, int slot) {
  const std::string& checkout = store.checkout_name();
  return fmt::format("{}{}{}", k_slot_branches, checkout.empty() ? "" : short_hash(checkout) + "-", slot);
}

// Below the range of ephemeral ports, ten apart, and probably different for another repository.
int port_for(const Repository& repository, int slot) {
  const auto spread = static_cast<int>(std::stoul(short_hash(repository.root().string()), nullptr, 16) % 100);
  return unused_port(20'000 + 100 * spread + 10 * slot);
}

std::string as_ignore_pattern(std::string_view path) {
  std::string pattern = "/";
  for (const char letter : path) {
    pattern.append(std::string_view("*?[\\ ").find(letter) == std::string_view::npos ? "" : "\\").push_back(letter);
  }
  return pattern;
}

void move_tree(const fs::path& from, const fs::path& to) {
  fs::create_directories(to.parent_path());
  std::error_code other_device;
  fs::rename(from, to, other_device);
  if (other_device) {
    fs::copy(from, to, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  }
}

}  // namespace

Workspace::Workspace(const Ground& ground, int slot, fs::path folder, Strings empty_folders)
    : m_ground(ground),
      m_slot(slot),
      m_git(std::move(folder)),
      m_branch(slot_branch(ground.store, slot)),
      m_bookkeeping(is_checkout() ? Bookkeeping::of_checkout(ground.ledger, ground.journal, m_git.folder(),
                                                             ground.store.folder() / "bookkeeping")
                                  : Bookkeeping::of_worktree(ground.ledger, ground.journal, m_git.folder())),
      m_empty_folders(std::move(empty_folders)) {}

void Workspace::open(const Run& run) {
  if (m_is_open) {
    return;
  }
  if (is_checkout()) {
    m_git({"switch", "--quiet", "--no-track", "--ignore-other-worktrees", "--force-create", m_branch});
    now_holds(repository().resolve("HEAD").value());
    m_opened_at = change_time(repository().git_dir() / "HEAD");
  } else if (adopt()) {
    if (!m_git.uncommitted().empty()) {
      save_leftovers(*this);
    }
  } else {
    create_worktree();
  }
  m_is_open = true;
  m_site = make_site(run.repository, folder(), run.options, run.secrets, run.confined);
  m_site.environment.push_back(fmt::format("RALPH_SLOT={}", m_slot));
  m_site.environment.push_back(fmt::format("RALPH_PORT={}", port_for(run.repository, m_slot)));
}

bool Workspace::adopt() {
  if (!is_checkout()) {
    try {
      m_worktree = std::make_unique<Repository>(folder());
    } catch (const Error&) {
      return false;
    }
    if (m_worktree->root() != folder() || m_worktree->common_dir() != m_ground.repository.common_dir()) {
      m_worktree.reset();
      return false;
    }
  }
  clear_the_way();
  hand_over();
  m_reflog_size = SIZE_MAX;
  return m_is_open = true;
}

void Workspace::create_worktree() {
  static std::mutex one_at_a_time;  // Git reads its sibling worktrees, and fails on one that is half made.
  fs::remove_all(folder());
  fs::create_directories(folder());  // Or git may not see that it has an old entry for this folder.
  {
    const std::lock_guard lock(one_at_a_time);
    m_ground.repository.git()({"worktree", "add", "--force", "--force", "--detach", "--no-checkout", folder(), "HEAD"});
  }
  m_worktree = std::make_unique<Repository>(folder());
}

void Workspace::close() {
  if (!m_is_open) {
    return;
  }
  if (is_checkout()) {
    if (!holds(repository().tip_of(m_ground.home_branch).value())) {
      begin_task();
      end_task();
    }
    m_git({"symbolic-ref", "-m", k_runner_reflog_action, "HEAD", "refs/heads/" + m_ground.home_branch});
  } else if (const std::optional<std::string> head = repository().resolve("HEAD")) {
    m_git({"update-ref", "--no-deref", "HEAD", *head});
  }
  m_git({"update-ref", "-d", "refs/heads/" + m_branch});
  m_is_open = false;
}

void Workspace::begin_task() {
  if (is_checkout()) {
    m_bookkeeping.remember();
  }
}

void Workspace::end_task() {
  if (m_is_open) {
    m_bookkeeping.enforce();
    reset_to(is_checkout() ? repository().tip_of(m_ground.home_branch).value() : repository().resolve("HEAD").value());
    m_bookkeeping.forget();
  }
}

void Workspace::clear_the_way() {
  const fs::path& git_dir = repository().git_dir();
  remove_stale_locks(
      {git_dir / "index.lock", git_dir / "HEAD.lock", repository().common_dir() / "refs/heads" / (m_branch + ".lock")},
      folder());
  if (!repository().unfinished_operation().empty()) {
    for (const char* operation : {"rebase", "am", "cherry-pick", "merge"}) {
      m_git.attempt({operation, "--quit"});
    }
  }
}

void Workspace::reset_to(const std::string& commit) {
  if (is_checkout()) {
    m_home_tip = repository().tip_of(m_ground.home_branch).value_or("");
  }
  if (holds(commit)) {
    return;
  }
  m_holds.clear();
  if (is_checkout()) {
    // The index goes first. Git would otherwise delete a file that the person ignores and an agent had added.
    m_bookkeeping.enforce();
    m_git({"symbolic-ref", "HEAD", "refs/heads/" + m_branch});
    m_git({"reset", "--quiet", commit, "--"});
    m_may_have_untracked_files = true;
  } else {
    m_bookkeeping.forget();
  }
  run_despite_permissions({"checkout", "--quiet", "--force", "--no-track", "--no-recurse-submodules",
                           "--ignore-other-worktrees", "-B", m_branch, commit, "--"});
  m_bookkeeping.put_back();
  move_kept_files();
  if (m_may_have_untracked_files) {
    remove_untracked_files();
  }
  update_submodules();
  now_holds(commit);
}

// Some tools leave folders read-only, and git cannot delete from those.
std::string Workspace::run_despite_permissions(const Strings& arguments) const {
  if (const Completed first = m_git.attempt(arguments); first.ok() && first.errors.empty()) {
    return first.output;
  }
  std::error_code ignored;
  for (auto entry = fs::recursive_directory_iterator(folder(), ignored); entry != fs::end(entry);
       entry.increment(ignored)) {
    const bool is_folder = entry->is_directory() && !entry->is_symlink();
    if (is_folder && (entry->status().permissions() & fs::perms::owner_all) != fs::perms::owner_all) {
      if (m_git.ignores(entry->path())) {
        entry.disable_recursion_pending();
      } else {
        fs::permissions(entry->path(), fs::perms::owner_all, fs::perm_options::add, ignored);
      }
    }
  }
  return m_git(arguments);
}

void Workspace::move_kept_files() {
  Strings moved;
  const fs::path destination = m_kept.empty() ? "" : m_ground.journal.folder() / m_ground.journal.name_log("", "files");
  for (std::string path : std::exchange(m_kept, {})) {
    path.erase(path.find_last_not_of('/') + 1);
    if (fs::exists(fs::symlink_status(folder() / path)) && !m_git.ignores(path)) {
      move_tree(folder() / path, destination / path);
      moved.push_back(path);
    }
  }
  if (!moved.empty()) {
    m_ground.journal.warn(
        fmt::format("Moved what cannot be kept in git ({}) to {}.", some_of(moved), destination.string()));
  }
}

void Workspace::remove_untracked_files() {
  Strings clean{"clean", "-ffd"};
  if (is_checkout()) {
    clean.push_back("--exclude=" + as_ignore_pattern(k_settings_folder));
    for (const fs::path& record : m_ground.ledger.records()) {
      clean.push_back("--exclude=" + as_ignore_pattern(m_ground.ledger.name_of(record)));
    }
  }
  // Removing a .gitignore can uncover more.
  for (int round = 0; round < 3 && !run_despite_permissions(clean).empty(); ++round) {
  }
  for (const std::string& empty : m_empty_folders) {
    std::error_code now_a_file;
    fs::create_directories(empty, now_a_file);
  }
}

void Workspace::update_submodules() {
  if (fs::exists(folder() / ".gitmodules")) {
    m_git({"submodule", "--quiet", "foreach", "--recursive", "git stash --quiet --include-untracked"});
    Strings update{"submodule", "--quiet", "update", "--checkout", "--recursive"};
    if (!is_checkout()) {
      update.emplace_back("--init");
    }
    m_git(update);
  }
}

Strings Workspace::apply(const std::string& work) { return pick({"--no-commit", work}); }

Strings Workspace::pick(const Strings& options_and_commit) {
  m_holds.clear();
  const Completed picked = m_git.attempt(joined({{"cherry-pick"}, options_and_commit}));
  Strings conflicts = picked.ok() ? Strings() : m_git.unmerged();
  if (!picked.ok() && conflicts.empty()) {
    fail("the work in {} cannot be applied in {}: {}", options_and_commit.back(), folder().string(),
         trim(picked.errors));
  }
  return conflicts;
}

std::optional<std::string> Workspace::rebase(const std::string& work, const std::string& onto) {
  const Commit original = m_ground.repository.commit(work);
  if (original.parent == onto) {
    reset_to(work);
    return work;
  }
  reset_to(onto);
  if (!pick({"--allow-empty", "--keep-redundant-commits", "--no-gpg-sign", "--cleanup=verbatim", work}).empty()) {
    m_git({"cherry-pick", "--quit"});
    return std::nullopt;
  }
  std::string rebased = repository().resolve("HEAD").value();
  update_submodules();
  now_holds(rebased);
  return rebased;
}

size_t Workspace::reflog_size() const {
  std::error_code no_such_file;
  return fs::file_size(repository().git_dir() / "logs/HEAD", no_such_file);
}

void Workspace::hand_over() {
  m_holds.clear();
  m_may_have_untracked_files = true;
  m_reflog_size = reflog_size();
}

void Workspace::hand_to_agent() {
  hand_over();
  if (!is_checkout()) {
    m_bookkeeping.remember();
  }
}

bool Workspace::head_was_used() const { return reflog_size() != m_reflog_size || m_reflog_size == SIZE_MAX; }

void Workspace::now_holds(std::string commit) {
  m_holds = std::move(commit);
  m_may_have_untracked_files = false;
}

}  // namespace ralph
