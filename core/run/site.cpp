#include "run/site.hpp"

#include <algorithm>

#include "system/environment.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// Folders are created where their tool would otherwise fail on its first use.
const Strings k_package_caches{"$XDG_CACHE_HOME/",
                               "~/.npm/",
                               "~/.yarn",
                               "~/.pnpm-store",
                               "$XDG_DATA_HOME/pnpm",
                               "$XDG_STATE_HOME/pnpm",
                               "~/.bun/install",
                               "~/.node-gyp",
                               "~/.cargo",
                               "$CARGO_HOME",
                               "$CARGO_TARGET_DIR",
                               "~/.rustup",
                               "~/go",
                               "$GOPATH",
                               "$GOMODCACHE",
                               "$GOCACHE",
                               "~/.m2",
                               "~/.gradle",
                               "~/.ivy2",
                               "~/.sbt",
                               "~/.nuget",
                               "~/.dotnet",
                               "~/.gem",
                               "~/.bundle",
                               "~/.composer",
                               "~/.hex",
                               "~/.mix",
                               "~/.pub-cache",
                               "~/.conan2",
                               "~/.ccache",
                               "$CCACHE_DIR",
                               "$XDG_DATA_HOME/uv",
                               "$XDG_DATA_HOME/virtualenvs",
                               "$VIRTUAL_ENV"};

// Caches that are missing until their tool first runs, by that tool.
const std::map<std::string, std::string> k_first_use{{"go", "~/go/"},
                                                     {"cargo", "~/.cargo/"},
                                                     {"mvn", "~/.m2/"},
                                                     {"gradle", "~/.gradle/"},
                                                     {"dotnet", "~/.nuget/"},
                                                     {"yarn", "~/.yarn/"},
                                                     {"pnpm", "$XDG_DATA_HOME/pnpm/"}};

void allow_all(Sandbox& sandbox, const Strings& paths, const fs::path& relative_to = {}) {
  for (const std::string& path : paths) {
    if (const std::optional<fs::path> expanded = expand_path(path)) {
      if (std::error_code not_possible; path.ends_with('/')) {
        fs::create_directories(relative_to / *expanded, not_possible);
      }
      sandbox.allow(relative_to / *expanded);
    }
  }
}

Sandbox sandbox_for(const Repository& repository, const fs::path& folder, const RunOptions& options) {
  Sandbox sandbox;
  allow_all(sandbox, {"/tmp", "/var/tmp", "$XDG_RUNTIME_DIR"});
  // These two may be inside a temporary folder.
  sandbox.protect(environment_value("HOME"));
  sandbox.protect(repository.root());
  allow_all(sandbox, {"$TMPDIR", folder, repository.common_dir()});
  allow_all(sandbox, k_package_caches);
  for (const auto& [tool, cache] : k_first_use) {
    allow_all(sandbox, find_program(tool) ? Strings{cache} : Strings{});
  }
  allow_all(sandbox, options.sandbox_writable, repository.root());
  fs::create_directory(repository.common_dir() / "hooks");
  for (const char* name : {"hooks", "config", "ralph"}) {
    sandbox.protect(repository.common_dir() / name);
  }
  return sandbox;
}

// Settings for git, as environment variables. They send every push to a transport that does not exist, and start no
// repacking in the background, which would be ended with the agent and leave its half-written packs behind.
Strings git_settings_for_agents(const Repository& repository) {
  const std::string nowhere = "url.ralph-does-not-let-agents-push://.";
  const std::vector<Setting>& config = repository.config().entries;
  const auto is_address = [](const Setting& entry, std::string_view kind) {
    return entry.key.starts_with("remote.") && entry.key.ends_with(kind);
  };
  Strings environment;
  size_t count = std::strtoul(environment_value("GIT_CONFIG_COUNT").c_str(), nullptr, 10);
  const auto set = [&](const std::string& key, const std::string& value) {
    environment.push_back(fmt::format("GIT_CONFIG_KEY_{}={}", count, key));
    environment.push_back(fmt::format("GIT_CONFIG_VALUE_{}={}", count, value));
    environment.push_back(fmt::format("GIT_CONFIG_COUNT={}", ++count));
  };
  set("maintenance.auto", "false");
  for (const Setting& entry : config) {
    const auto is_fetched_from = [&](const Setting& other) {
      return is_address(other, ".url") && other.value.starts_with(entry.value);
    };
    if (is_address(entry, ".url")) {
      set(nowhere + "pushInsteadOf", entry.value);
    } else if (is_address(entry, ".pushurl") && std::ranges::none_of(config, is_fetched_from)) {
      set(nowhere + "insteadOf", entry.value);
    } else if (is_address(entry, ".pushurl")) {  // Git has no way to rewrite this address for pushes alone.
      set(entry.key.substr(0, entry.key.rfind('.')) + ".receivepack", "false");
    }
  }
  return environment;
}

}  // namespace

Program Site::program(Strings argv, const Strings& more_environment, const Strings& writable) const {
  Program plain{std::move(argv), folder, environment};
  plain.environment.insert(plain.environment.end(), more_environment.begin(), more_environment.end());
  if (!sandbox) {
    return plain;
  }
  Sandbox widened = *sandbox;
  allow_all(widened, writable);
  return widened.confine(std::move(plain));
}

std::string Site::denial_hint(std::string_view output) const {
  const bool denied =
      output.find("ead-only file system") != std::string::npos || output.find("EROFS") != std::string::npos;
  return sandbox && denied ? " (this looks like a write that the sandbox denied: add the path to `sandbox_writable:` "
                             "in your own settings, or use --no-sandbox)"
                           : "";
}

Site make_site(const Repository& repository, const fs::path& folder, const RunOptions& options, const Strings& secrets,
               bool confined) {
  Site site{folder, git_settings_for_agents(repository)};
  site.environment.insert(site.environment.end(), secrets.begin(), secrets.end());
  site.environment.insert(site.environment.end(), {"GIT_TERMINAL_PROMPT=0", "GIT_EDITOR=true", "GPG_TTY",
                                                   fmt::format("GIT_REFLOG_ACTION={}", k_agent_reflog_action)});
  if (confined) {
    site.sandbox = sandbox_for(repository, folder, options);
  }
  return site;
}

}  // namespace ralph
