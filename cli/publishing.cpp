#include "cli/publishing.hpp"

#include "cli/checkout.hpp"
#include "cli/views/terminal.hpp"
#include "remote/pull_requests.hpp"
#include "remote/shared_branch.hpp"
#include "run/target_branch.hpp"
#include "system/environment.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// Keys in the Config, since the mirror's own branch tracks nothing.
constexpr const char* k_remote_name = "mirrored_remote";
constexpr const char* k_remote_branch = "mirrored_branch";

CiOptions ci_options(const Config& config) {
  const CiOptions usual;
  return {std::max(config.seconds("ci_interval").value_or(usual.interval), Seconds(0.01)),
          config.seconds("ci_grace").value_or(usual.grace), config.seconds("ci_timeout").value_or(usual.timeout)};
}

Seconds stale_after(const Config& config) {
  const std::string variable = environment_value("STALE_SECONDS");
  const bool is_given = config.layer_of("stale_seconds") == Config::Layer::command_line;
  const double seconds = variable.empty() || is_given ? config.seconds("stale_seconds").value_or(Seconds(600)).count()
                                                      : parse_seconds(variable).value_or(0);
  if (seconds < 1) {
    fail("--stale-seconds, or STALE_SECONDS, needs a time of at least a second, such as 600");
  }
  return Seconds(seconds);
}

// The ledger's own source if it can, so that one instance paces all the requests. `complaint` says why there is none.
Forge* find_forge(App& app, const Ledger& ledger, std::unique_ptr<Source>& owner, std::string& complaint) {
  tell_sources_of_remote(app);
  complaint = "no source plugin offers pull requests";
  for (const Descriptor* plugin : app.plugins().catalog().all(PluginKind::source)) {
    try {
      if (plugin->accepts("remote")) {
        const bool is_the_ledgers = plugin->name == ledger.source_name();
        auto& forge =
            dynamic_cast<Forge&>(is_the_ledgers ? ledger.source() : *(owner = app.plugins().source(plugin->name)));
        forge.require_remote();
        return &forge;
      }
    } catch (const Error& error) {
      complaint = error.what();
    }
  }
  return nullptr;
}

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

bool makes_pull_requests(const Config& config) {
  return config.flag("create_pr") || config.flag("draft_pr") || config.flag("auto_merge");
}

bool is_shared(const Config& config) {
  return config.flag("shared", config.text("source") == "github" && !config.has("github")
                                   && config.layer_of("source") >= config.layer_of("prd"));
}

void tell_sources_of_remote(App& app) {
  const std::string url = Remote::url_in(app.repository());
  for (const std::string& source : url.empty() ? Strings() : app.plugins().catalog().names(PluginKind::source)) {
    app.plugins().add_setting(source, {"remote", url});
  }
  for (const auto& [option, key] : {std::pair("github", "repo"), std::pair("github_label", "label")}) {
    if (app.config().has(option)) {
      app.plugins().add_setting("github", {key, app.config().text(option)});
    }
  }
}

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
  Remote remote(app.repository(), app.config().text(k_remote_name), app.config().text(k_remote_branch));
  remote.fetch_once();
  app.repository().git()({"reset", "--quiet", "--hard", remote.tracking_ref()});
}

void catch_up(const Config& config, const fs::path& checkout) {
  const Repository repository(checkout);
  const std::string branch = config.text(k_remote_branch);
  const std::string upstream = config.text(k_remote_name) + "/" + branch;
  const bool is_current = repository.current_branch() == branch && !Store(repository).runner()
                          && repository.git().fast_forward(branch, "refs/remotes/" + upstream).ok();
  if (!is_current && !config.flag("json")) {
    print_line(fmt::format("The work is on {}. This checkout does not have it yet.", upstream));
  }
}

Publisher::Publisher(App& app, const Ledger& ledger, const std::stop_token& stop) {
  const Config& config = app.config();
  const Repository& repository = app.repository();
  const std::string base = config.text("base_branch", repository.current_branch());
  if (!is_shared(config) && !makes_pull_requests(config)) {
    if (config.flag("branch_per_task")) {
      m_destination = std::make_unique<TaskBranches>(repository, "refs/heads/" + base);
    } else {
      m_destination = std::make_unique<TargetBranch>(repository, ledger, repository.current_branch());
    }
    return;
  }
  m_remote = std::make_unique<Remote>(
      repository, config.has(k_remote_name) ? config.text(k_remote_name) : Remote::name_in(repository),
      config.text(k_remote_branch, base));
  std::string complaint;
  Forge* forge = find_forge(app, ledger, m_forge_source, complaint);
  auto claims =
      is_shared(config) ? std::make_unique<RefClaims>(repository, *m_remote, stale_after(config), stop) : nullptr;
  if (uses_mirror(config)) {
    m_destination = std::make_unique<SharedBranch>(repository, ledger, *m_remote, *claims, forge, ci_options(config));
  } else if (claims && !ledger.file().empty()) {
    fail(
        "with pull requests a task file is ticked only on this machine, so it cannot be --shared. Leave one of them "
        "out.");
  } else if (config.flag("draft_pr") && config.flag("auto_merge")) {
    fail("a draft cannot be merged. Leave out --draft-pr or --auto-merge.");
  } else if (forge == nullptr) {
    fail("pull requests cannot be opened for the remote {}: {}", m_remote->name(), complaint);
  } else {
    m_remote->fetch_once();
    m_destination = std::make_unique<PullRequests>(
        repository, *m_remote, *forge,
        PullRequests::Options{config.flag("draft_pr"), config.flag("auto_merge"), ci_options(config)});
  }
  m_claims = std::move(claims);
}

Publisher::~Publisher() = default;

}  // namespace ralph
