#include "system/git.hpp"

#include <algorithm>

#include "system/platform.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr Seconds k_git_timeout(1800);

// A lock that another git holds, or a worktree that it has only half registered.
bool met_another_git(const Completed& completed) {
  return !completed.ok()
         && (completed.errors.find(".lock'") != std::string::npos
             || completed.errors.find("/commondir") != std::string::npos);
}

}  // namespace

Git::Git(fs::path folder, Strings environment) : m_folder(std::move(folder)), m_environment(std::move(environment)) {
  m_environment.insert(m_environment.end(), {"GIT_TERMINAL_PROMPT=0", "GIT_EDITOR=true", "GPG_TTY",
                                             fmt::format("GIT_REFLOG_ACTION={}", k_runner_reflog_action)});
}

Program Git::with_hooks(const Strings& arguments) const {
  // By default git does not flush loose objects, refs or the index, and a power cut can leave them empty.
  const Strings git{
      "git", "-c", "core.fsync=added,reference", "-c", "maintenance.auto=false", "-c", "rerere.enabled=false"};
  return {joined({git, arguments}), m_folder, m_environment};
}

Program Git::without_hooks(const Strings& arguments) const {
  Program program = with_hooks(joined({{"-c", "core.hooksPath=/dev/null"}, arguments}));
  program.environment.emplace_back("LC_ALL=C");  // Some of its messages are read.
  return program;
}

Completed Git::attempt(const Strings& arguments, std::string_view input) const {
  Program program = without_hooks(arguments);
  program.input = input;
  Completed completed = run_to_end(program, k_git_timeout);
  for (Seconds pause(0.02); met_another_git(completed) && pause < Seconds(3); pause *= 2) {
    sleep_for(pause, {});
    completed = run_to_end(program, k_git_timeout);
  }
  return completed;
}

std::string Git::operator()(const Strings& arguments, std::string_view input) const {
  Completed completed = attempt(arguments, input);
  if (!completed.ok()) {
    require_disk_space(m_folder);
    fail("`git {}` {} in {}: {}", one_line(shell_quoted(arguments)), completed.timed_out ? "timed out" : "failed",
         m_folder.string(), trim(tail_of(completed.errors + completed.output, 2000)));
  }
  if (completed.output.ends_with('\n')) {
    completed.output.pop_back();
  }
  return completed.output;
}

Strings Git::paths(const Strings& arguments, std::string_view input) const {
  const std::string output = (*this)(arguments, input);
  const std::vector<std::string_view> pieces = split(output, '\0');
  return {pieces.begin(), pieces.end()};
}

void Git::on_paths(const Strings& arguments, const Strings& paths) const {
  if (!paths.empty()) {
    (*this)(joined({{"--literal-pathspecs"}, arguments, {"--pathspec-from-file=-", "--pathspec-file-nul"}}),
            nul_separated(paths));
  }
}

std::vector<Change> Git::changes(const std::string& command, const Strings& arguments) const {
  const Strings fields =
      paths(joined({{command, "-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none"}, arguments, {"--"}}));
  std::vector<Change> found;
  for (size_t i = 0; i + 1 < fields.size(); i += 2) {
    const std::vector<std::string_view> words = split(fields[i], ' ');  // :mode mode object object status
    found.push_back({fields[i + 1], words.at(4).at(0), std::string(words.at(1)), std::string(words.at(3))});
  }
  return found;
}

Strings Git::uncommitted() const {
  Strings files =
      paths({"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none"});
  for (std::string& file : files) {
    file.erase(0, std::string_view("XY ").size());
  }
  return files;
}

Completed Git::fast_forward(const std::string& branch, const std::string& commit) const {
  return attempt({"-c", fmt::format("branch.{}.mergeOptions=", branch), "merge", "--quiet", "--ff-only",
                  "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", commit});
}

bool Git::is_ancestor(const std::string& commit, const std::string& of) const {
  return attempt({"merge-base", "--is-ancestor", commit, of}).ok();
}

std::string nul_separated(const Strings& paths) {
  std::string list;
  for (const std::string& path : paths) {
    list.append(path).push_back('\0');
  }
  return list;
}

void remove_stale_locks(const std::vector<fs::path>& candidates, const fs::path& folder) {
  const auto exists = [](const fs::path& lock) { return fs::exists(lock); };
  if (std::ranges::any_of(candidates, exists) && !is_running_in("git", folder)) {
    for (const fs::path& lock : candidates) {
      fs::remove(lock);
    }
  }
}

}  // namespace ralph
