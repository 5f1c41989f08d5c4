#include "run/draft_commit.hpp"

#include <algorithm>

#include "run/leftovers.hpp"
#include "system/environment.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr std::array<const char*, 4> k_commit_hooks{"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"};

bool has_commit_hooks(const Workspace& workspace) {
  const auto is_present = [&](const char* hook) { return fs::exists(hooks_folder(workspace) / hook); };
  const auto is_hook_setting = [](const Setting& entry) { return entry.key.starts_with("hook."); };
  return std::ranges::any_of(k_commit_hooks, is_present)
         || std::ranges::any_of(workspace.ground().repository.config().entries, is_hook_setting);
}

// Hooks that an agent can edit are confined as it is. Others are the person's own, but may not push unchecked work.
Program commit_with_hooks(Workspace& workspace, const Strings& arguments) {
  Site site = workspace.site();
  if (std::ranges::none_of(k_commit_hooks, [&](const char* hook) { return is_editable_hook(workspace, hook); })) {
    site.sandbox.reset();
  }
  const Program commit = workspace.git().with_hooks(arguments);
  return site.program(commit.argv, commit.environment);
}

}  // namespace

fs::path hooks_folder(const Workspace& workspace) {
  const Repository& repository = workspace.ground().repository;
  const std::string configured = repository.config().get("core.hookspath");
  return configured.empty() ? repository.common_dir() / "hooks"
                            : workspace.folder() / expand_path(configured).value_or("");
}

bool is_editable_hook(const Workspace& workspace, const char* name) {
  const fs::path hook = fs::weakly_canonical(hooks_folder(workspace) / name);
  return fs::exists(hook) && is_within(hook, workspace.folder())
         && !is_within(hook, workspace.repository().common_dir());
}

std::variant<std::string, Failure> commit_staged(const Run& run, Workspace& workspace, const std::string& task,
                                                 const std::string& message) {
  // The commit that lands is signed. This one is only its draft.
  const Strings arguments{"commit", "--quiet", "--no-gpg-sign", "--allow-empty", "--cleanup=whitespace", "--file=-"};
  if (!has_commit_hooks(workspace)) {
    workspace.git()(arguments, message);
    std::string commit = workspace.repository().resolve("HEAD").value();
    workspace.now_holds(commit);
    return commit;
  }
  Program program = commit_with_hooks(workspace, arguments);
  program.input = message;
  const fs::path log = run.journal.folder() / (run.journal.name_log(task, "hooks") + ".log");
  const Completed completed = run_logged(program, log, run.options.check_timeout, run.stop);
  if (run.stop.stop_requested()) {
    throw Halt::interrupted();
  }
  if (!completed.ok()) {
    return Failure{fmt::format("the commit hooks {}{}", completed.timed_out ? "ran out of time" : "rejected it",
                               workspace.site().denial_hint(completed.output)),
                   fenced(tail_of(completed.output, 2500))};
  }
  std::string commit = workspace.repository().resolve("HEAD").value();
  discard_leftovers(workspace, commit);
  return commit;
}

}  // namespace ralph
