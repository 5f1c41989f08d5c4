#include "cli/views/task_diff.hpp"

#include <unistd.h>

#include "system/text.hpp"

namespace ralph {
namespace {

constexpr size_t k_longest_diff = 1U << 20U;
constexpr Seconds k_diff_timeout(10);

std::string patch_from(const Git& git, const Strings& revisions) {
  const Strings diff{"-c",
                     "core.quotePath=false",
                     "-c",
                     "diff.autoRefreshIndex=false",
                     "diff",
                     "--no-color",
                     "--no-ext-diff",
                     "--stat",
                     "--no-textconv",
                     "--patch",
                     "--end-of-options"};
  Process process(git.without_hooks(joined({diff, revisions, {"--"}})));
  const Instant deadline = deadline_after(k_diff_timeout);
  std::string patch;
  while (const std::optional<Process::Chunk> chunk = process.read(deadline)) {
    patch.append(chunk->from_stderr ? "" : chunk->bytes);
    if (patch.size() > k_longest_diff) {
      return printable(head_of(patch, k_longest_diff)) + "\n[The rest is left out.]\n";
    }
  }
  return printable(patch);
}

// New files show only once the index names them, and the real index is the agent's.
std::string patch_of_workspace(const TaskRecord& task) {
  const fs::path index = Repository(task.folder).git_dir() / "index";
  const fs::path copy = index.string() + fmt::format(".view-{}-{}", getpid(), gettid());
  fs::copy_file(index, copy, fs::copy_options::overwrite_existing);
  fs::last_write_time(copy, fs::last_write_time(index));  // Git goes by it to tell which entries it can trust.
  const Git git(task.folder, {"GIT_INDEX_FILE=" + copy.string()});
  git.attempt({"-c", "core.splitIndex=false", "add", "--intent-to-add", "--ignore-errors", "."});
  std::string patch = patch_from(git, {task.base});
  fs::remove(copy);
  return patch;
}

}  // namespace

std::string diff_of(const TaskRecord& task, const Repository& repository) {
  if (task.running && !task.unsaved_since.empty()) {
    try {
      return patch_of_workspace(task);
    } catch (const std::exception&) {  // The run has removed the worktree meanwhile.
      return {};
    }
  }
  if (task.held && !task.running) {
    return task.held->branch.empty()
               ? ""
               : patch_from(repository.git(), {fmt::format("{}...{}", task.held->target, task.held->branch)});
  }
  const std::string commit = task.landed && !task.running ? task.landed->commit : task.saved ? task.saved->commit : "";
  return commit.empty() ? "" : patch_from(repository.git(), {commit + "^", commit});
}

}  // namespace ralph
