#include "cli/checkout.hpp"

#include "cli/publishing.hpp"
#include "run/shelf.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

std::string feature_branch(App& app) {
  const std::string feature = app.config().text("feature");
  return feature.empty() ? "" : "ralph/" + slug_of(feature);
}

// Empty for the current commit.
std::string base_branch(App& app) {
  std::string base = app.config().text("base_branch");
  if (!base.empty() && !app.repository().tip_of(base)) {
    const std::string branches = app.repository().git()({"for-each-ref", "--format=%(refname:short)", "refs/heads"});
    const std::vector<std::string_view> names = split(branches, '\n');
    fail("there is no branch `{}` to start from.{}", base, suggestion(base, {names.begin(), names.end()}));
  }
  return base;
}

std::string start_point(App& app) { return base_branch(app).empty() ? "HEAD" : "refs/heads/" + base_branch(app); }

}  // namespace

void require_usable(const Repository& repository) {
  if (const std::string operation = repository.unfinished_operation(); !operation.empty()) {
    fail("a {0} is unfinished in this checkout. Complete it, or undo it with `git {0} --abort`.", operation);
  }
  if (!repository.resolve("HEAD")) {
    fail("this repository has no commits yet. Make the first one: git add -A && git commit --allow-empty -m \"Start\"");
  }
  if (repository.current_branch().starts_with(k_slot_branches)) {
    fail(
        "this checkout is on {}, where a run left it. Unless that run is still going, or a new one recovers it, look "
        "over `git status` and then `git switch` to your branch.",
        repository.current_branch());
  }
  if (repository.tip_of("ralph")) {
    fail(
        "the branch `ralph` is in the way of the branches ralph/... that hold work. Rename it: git branch -m ralph "
        "NAME");
  }
  if (repository.current_branch().empty()) {
    fail("HEAD is detached, so there is no branch to land on. Switch to one, or make one with `git switch -c NAME`.");
  }
  for (const char* identity : {"GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"}) {
    const bool is_configured =
        !repository.config().get("user.name").empty() && !repository.config().get("user.email").empty();
    if (!is_configured && !repository.git().attempt({"-c", "user.useConfigOnly=true", "var", identity}).ok()) {
      fail(
          "git does not know who you are, so it cannot commit. Tell it:\n  git config --global user.name \"Your "
          "Name\"\n"
          "  git config --global user.email you@example.com");
    }
  }
}

std::string wanted_branch(App& app, const Backlog& backlog) {
  const std::string base = base_branch(app);
  for (const std::string& branch : {feature_branch(app), backlog.branch, base}) {
    if (!branch.empty() && !app.config().flag("branch_per_task") && !makes_pull_requests(app.config())) {
      const bool is_valid = !branch.starts_with('-') && branch != "HEAD" && branch.find('\0') == std::string::npos
                            && app.repository().git().attempt({"check-ref-format", "refs/heads/" + branch}).ok();
      if (!is_valid) {
        fail("the backlog's branch `{}` is not a valid name for a branch. Use one such as ralph/{}.", one_line(branch),
             slug_of(branch));
      }
      return branch;
    }
  }
  return app.repository().current_branch();
}

void switch_to(App& app, const std::string& branch) {
  const Repository& repository = app.repository();
  const bool is_known =
      repository.tip_of(branch) || !repository.git()({"for-each-ref", "refs/remotes/*/" + branch}).empty();
  const Completed switched = repository.git().attempt(
      is_known ? Strings{"switch", "--quiet", branch}
               : Strings{"switch", "--quiet", "--no-track", "--create", branch, start_point(app)});
  if (!switched.ok()) {
    fail("cannot switch to the branch {}, where this backlog's work belongs. Git says:\n{}", branch,
         trim(switched.errors));
  }
}

std::optional<fs::path> feature_folder(App& app) {
  const std::string branch = feature_branch(app);
  const fs::path& root = app.repository().root();
  if (branch.empty() || (app.config().flag("no_worktree") && !app.repository().checkout_of(branch))) {
    return std::nullopt;
  }
  const fs::path main_checkout = app.repository().common_dir().parent_path();
  const fs::path usual = fmt::format("{}-ralph-{}", main_checkout.string(), slug_of(app.config().text("feature")));
  // After a crash the worktree is on a slot's branch, and is known only by its name.
  const fs::path folder = app.repository().checkout_of(branch).value_or(usual);
  return folder == root ? std::nullopt : std::optional(folder);
}

void create_feature_worktree(App& app, const Ledger& ledger, const fs::path& folder) {
  const Repository& repository = app.repository();
  const std::string branch = feature_branch(app);
  const bool is_new = !repository.tip_of(branch);
  Strings add{"worktree", "add", "--quiet", "--force", folder, branch};
  if (is_new) {
    add = {"worktree", "add", "--quiet", "--force", "--no-track", "-b", branch, folder, start_point(app)};
  }
  repository.git()(add);
  if (fs::exists(folder / ".gitmodules")) {
    const Git worktree(folder);
    worktree({"submodule", "--quiet", "update", "--init", "--recursive"});
  }
  // An existing branch has its own progress, which these must not overwrite.
  const auto options =
      fs::copy_options::recursive | (is_new ? fs::copy_options::overwrite_existing : fs::copy_options::skip_existing);
  std::vector<fs::path> files = ledger.records();
  files.push_back(repository.root() / k_settings_folder);
  for (const fs::path& file : files) {
    if (is_within(file, repository.root()) && fs::exists(file)) {
      fs::create_directories((folder / ledger.name_of(file)).parent_path());
      fs::copy(file, folder / ledger.name_of(file), options);
    }
  }
}

}  // namespace ralph
