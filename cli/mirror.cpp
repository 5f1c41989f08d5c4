#include "cli/mirror.hpp"

#include "cli/checkout.hpp"
#include "cli/views/terminal.hpp"
#include "remote/remote.hpp"
#include "run/placement.hpp"
#include "run/workspace.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// Keys in the Config, since the mirror's own branch tracks nothing.
constexpr const char* k_remote_name = "mirrored_remote";
constexpr const char* k_remote_branch = "mirrored_branch";

// A branch that the backlog names may be new. It starts from the remote's copy of the base, never from local commits.
void create_on_remote(App& app, Remote& remote) {
  const std::string base = app.config().text("base_branch", app.repository().current_branch());
  const std::optional<std::string> start = remote.fetch_branch(base);
  if (!start) {
    fail("{0} has no branch {1}. Push it first: git push -u {0} {1}", remote.name(), base);
  }
  remote.push({fmt::format("{}:refs/heads/{}", *start, remote.branch())});  // Another worker may be first.
}

}  // namespace

fs::path open_mirror(App& app, const Ledger& ledger) {
  const Repository& repository = app.repository();
  if (app.config().flag("branch_per_task")) {
    fail("--branch-per-task keeps the work on this machine, so it cannot be used with --shared. Use --create-pr.");
  }
  Remote remote(repository, Remote::name_in(repository),
                wanted_branch(app, ledger.file().empty() ? Backlog() : ledger.plan()->backlog()));
  if (!remote.fetch_branch(remote.branch())) {
    create_on_remote(app, remote);
    remote.fetch_once();
  }
  if (!ledger.file().empty() && !repository.file_at(remote.tracking_ref(), ledger.name())) {
    fail("{} is not on {}/{}, where the workers read it. Commit and push it first.", ledger.name(), remote.name(),
         remote.branch());
  }
  app.config().set(k_remote_name, remote.name(), Config::Layer::user_file);
  app.config().set(k_remote_branch, remote.branch(), Config::Layer::user_file);
  const std::string name =
      fmt::format("{}-{}", slug_of(remote.branch()), short_hash(repository.root().string() + remote.tracking_ref()));
  fs::path folder = worktree_pool(repository) / ("shared-" + name);
  if (!repository.git().attempt({"-C", folder, "rev-parse", "--verify", "refs/heads/ralph/shared/" + name}).ok()) {
    fs::remove_all(folder);
    repository.git().attempt({"worktree", "remove", "--force", "--force", folder});
    repository.git()({"worktree", "add", "--quiet", "--force", "--no-track", "-B", "ralph/shared/" + name, folder,
                      remote.tracking_ref()});
  }
  return folder;
}

void refresh_mirror(App& app) {
  const Upstream upstream = upstream_of_mirror(app.config()).value();
  Remote remote(app.repository(), upstream.remote, upstream.branch);
  remote.fetch_once();
  app.repository().git()({"reset", "--quiet", "--hard", remote.tracking_ref()});
}

void catch_up(const Config& config, const fs::path& checkout) {
  const Repository repository(checkout);
  const Upstream upstream = upstream_of_mirror(config).value();
  const bool is_current = repository.current_branch() == upstream.branch && !Store(repository).runner()
                          && repository.git().fast_forward(upstream.branch, "refs/remotes/" + upstream.name()).ok();
  if (!is_current && !config.flag("json")) {
    print_line(fmt::format("The work is on {}. This checkout does not have it yet.", upstream.name()));
  }
}

std::optional<Upstream> upstream_of_mirror(const Config& config) {
  return config.has(k_remote_name) ? std::optional(Upstream{config.text(k_remote_name), config.text(k_remote_branch)})
                                   : std::nullopt;
}

}  // namespace ralph
