#include "policies/worktree_setup.hpp"

#include "run/draft_commit.hpp"
#include "run/leftovers.hpp"
#include "system/environment.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// Lock files, each with the command that installs from it, if its tool does not do so by itself.
constexpr std::array<std::pair<const char*, const char*>, 15> k_lock_files{
    {{"pnpm-lock.yaml", "pnpm install --frozen-lockfile"},
     {"yarn.lock", "yarn install --frozen-lockfile"},
     {"bun.lock", "bun install --frozen-lockfile"},
     {"bun.lockb", "bun install --frozen-lockfile"},
     {"package-lock.json", "npm ci --no-audit --no-fund"},
     {"uv.lock", "uv sync --frozen"},
     {"poetry.lock", "poetry install --no-interaction"},
     {"Gemfile.lock", "bundle install"},
     {"composer.lock", "composer install --no-interaction"},
     {"mix.lock", "mix deps.get"},
     {"Cargo.lock", ""},
     {"go.sum", ""},
     {"requirements.txt", ""},
     {"pyproject.toml", ""},
     {"package.json", ""}}};

constexpr const char* k_origin_variable = "RALPH_CHECKOUT=";

std::string fingerprint(const std::string& command, const fs::path& folder) {
  std::string hashes = short_hash(command);
  for (const auto& [name, installer] : k_lock_files) {
    hashes += short_hash(read_file(folder / name).value_or(""));
  }
  return hashes;
}

// Only files that git ignores are copied: anything else would count as the agent's work.
void copy_ignored_files(const Git& origin, const Strings& selection, const fs::path& worktree) {
  Strings list{"ls-files", "--others", "-z"};
  list.insert(list.end(), selection.begin(), selection.end());
  const std::string ignored = origin.attempt({"check-ignore", "-z", "--stdin"}, origin(list)).output;
  for (const std::string_view name : split(ignored, '\0')) {
    const fs::path from = origin.folder() / name;
    const fs::path to = worktree / name;
    fs::create_directories(to.parent_path());
    if (fs::is_symlink(from)) {
      fs::remove(to);
    }
    fs::copy(from, to,
             fs::copy_options::update_existing | fs::copy_options::copy_symlinks | fs::copy_options::recursive);
  }
}

// An editable install points at the checkout, so Python would test the wrong code. The same folders of the worktree
// go first on its path.
std::string python_path(const fs::path& origin, const fs::path& worktree) {
  Strings folders;
  const auto add = [&](const fs::path& folder) {
    const std::string mapped = is_within(folder, origin) ? worktree / folder.lexically_relative(origin) : folder;
    if (!contains(folders, mapped)) {
      folders.push_back(mapped);
    }
  };
  for (const fs::path& prefix :
       {expand_path("$VIRTUAL_ENV").value_or(origin / ".venv"), expand_path("~/.local").value_or(origin)}) {
    for (const fs::path& file : glob(prefix, "lib/python*/site-packages/*.pth")) {
      const std::string text = read_file(file).value_or("");
      for (const std::string_view line : split(text, '\n')) {
        if (is_within(trim(line), origin)) {
          add(trim(line));
        }
      }
    }
  }
  if (fs::exists(worktree / "pyproject.toml") || fs::exists(worktree / "setup.py")) {
    add(fs::is_directory(worktree / "src") ? worktree / "src" : worktree);
  }
  const std::string inherited = environment_value("PYTHONPATH");
  for (const std::string_view folder : split(inherited, ':')) {
    add(folder);
  }
  return join(folders, ":");
}

void furnish(const Run& run, Workspace& workspace) {
  const Git origin(run.origin);
  if (fs::exists(run.origin / ".worktreeinclude")) {
    copy_ignored_files(origin, {"--ignored", "--exclude-from=.worktreeinclude"}, workspace.folder());
  }
  // Husky generates the folder that core.hooksPath names, and git skips hooks without a word if it is missing.
  if (const fs::path hooks = hooks_folder(workspace);
      is_within(hooks, workspace.folder()) && !is_within(hooks, workspace.folder() / ".git")) {
    copy_ignored_files(origin, {"--", hooks.lexically_relative(workspace.folder())}, workspace.folder());
  }
  if (const std::string path = python_path(run.origin, workspace.folder()); !path.empty()) {
    workspace.site().environment.push_back("PYTHONPATH=" + path);
  }
}

}  // namespace

std::string detect_setup(const fs::path& folder) {
  Strings commands;
  bool has_node_installer = false;
  for (size_t index = 0; index < k_lock_files.size(); ++index) {
    const auto& [name, installer] = k_lock_files[index];
    const bool is_for_node = index < 5;
    if (*installer != '\0' && fs::exists(folder / name) && !(is_for_node && std::exchange(has_node_installer, true))) {
      commands.emplace_back(installer);
    }
  }
  return join(commands, " && ");
}

std::optional<std::string> uninstalled_packages(const fs::path& checkout) {
  const std::string manifest = read_file(checkout / "package.json").value_or("");
  const bool has_packages = manifest.find("\"dependencies\"") != std::string::npos
                            || manifest.find("\"devDependencies\"") != std::string::npos;
  if (!has_packages || fs::exists(checkout / "node_modules") || fs::exists(checkout / ".pnp.cjs")) {
    return std::nullopt;
  }
  const std::string setup = detect_setup(checkout);
  return fmt::format(
      "package.json's packages are not installed here, so checks that need them will fail with or without a task's "
      "change. Run `{}` first.",
      setup.empty() ? "npm install" : setup);
}

void WorktreeSetup::prepare(Run& run, Workspace& workspace) {
  if (workspace.folder() == run.origin) {
    if (const auto problem = m_has_seen_checkout.exchange(true) ? std::nullopt : uninstalled_packages(run.origin)) {
      run.journal.warn(*problem);
    }
    return;
  }
  const std::string origin = k_origin_variable + run.origin.string();
  const bool is_first_use = !contains(workspace.site().environment, origin);
  if (is_first_use) {
    workspace.site().environment.push_back(origin);
    furnish(run, workspace);
  }
  // Later on it is a task's own change that broke it, and the checks will say so.
  install_dependencies(run, workspace, is_first_use && m_command);
}

void WorktreeSetup::install_dependencies(Run& run, Workspace& workspace, bool must_succeed) const {
  const std::string command = m_command ? *m_command : detect_setup(workspace.folder());
  if (command.empty()) {
    return;
  }
  const fs::path stamp = workspace.repository().git_dir() / "ralph-setup";
  const std::string wanted = fingerprint(command, workspace.folder());
  if (read_file(stamp) == wanted) {
    return;
  }
  fs::remove(stamp);
  run.journal.note(fmt::format("Setting up worktree {}: {}", workspace.slot(), command));
  const std::string head = workspace.repository().resolve("HEAD").value();
  const fs::path log = run.journal.folder() / (run.journal.name_log("", "setup") + ".log");
  workspace.hand_over();
  const Completed completed =
      run_logged(workspace.site().program({"/bin/sh", "-c", command}), log, run.options.check_timeout, run.stop);
  discard_leftovers(workspace, head);
  if (run.stop.stop_requested()) {
    throw Halt::interrupted();
  }
  if (completed.ok()) {
    replace_file(stamp, wanted);
    return;
  }
  const std::string problem = fmt::format(
      "the setup command `{}` failed in {}{}. Its output is in {}; set or correct "
      "`setup:` in .ralph/config.yaml.",
      command, workspace.folder().string(), workspace.site().denial_hint(completed.output), log.string());
  if (must_succeed) {
    throw Halt(Ending::error, problem);
  }
  run.journal.warn(problem);
}

}  // namespace ralph
