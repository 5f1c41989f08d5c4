#include "cli/publishing.hpp"

#include "cli/mirror.hpp"
#include "remote/pull_requests.hpp"
#include "remote/shared_branch.hpp"
#include "run/target_branch.hpp"
#include "system/environment.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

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
  const std::optional<Upstream> mirrored = upstream_of_mirror(config);
  m_remote = mirrored ? std::make_unique<Remote>(repository, mirrored->remote, mirrored->branch)
                      : std::make_unique<Remote>(repository, Remote::name_in(repository), base);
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
