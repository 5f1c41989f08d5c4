#include "config.hpp"

#include <algorithm>

#include "common/command_line.hpp"
#include "prose.hpp"

namespace ralph::github {
namespace {

constexpr std::string_view k_public_host = "github.com";

Strings cloud_variables() { return {"GH_TOKEN", "GITHUB_TOKEN"}; }
Strings enterprise_variables() { return {"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}; }
Strings all_variables() { return {"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"}; }

bool is_cloud(std::string_view host) { return host == k_public_host || host.ends_with(".ghe.com"); }

bool is_plain_name(std::string_view name) {
  return name.find_first_not_of('.') != std::string_view::npos && std::ranges::all_of(name, [](char letter) {
           return is_letter(letter) || is_digit(letter) || letter == '-' || letter == '_' || letter == '.';
         });
}

std::optional<RepositoryName> name_ending(std::string_view path) {
  std::vector<std::string_view> parts = split(path, "/");
  if (parts.size() < 2) {
    return std::nullopt;
  }
  const std::string_view owner = parts[parts.size() - 2];
  std::string_view name = parts.back();
  name.remove_suffix(name.ends_with(".git") ? 4 : 0);
  if (!is_plain_name(owner) || !is_plain_name(name)) {
    return std::nullopt;
  }
  return RepositoryName{std::string(owner), std::string(name)};
}

struct GitRemote {
  std::string host;  // Empty for a path.
  std::optional<RepositoryName> repository;

  // A path or an SSH alias does not say which server it stands for.
  bool names_server() const { return host.find('.') != std::string::npos; }
  bool is_on(const std::string& server) const { return host == server || host == "ssh." + server; }
};

GitRemote parse_remote(std::string_view url) {
  std::string_view authority;
  if (const size_t scheme = url.find("://"); scheme != std::string_view::npos) {
    url.remove_prefix(scheme + 3);
    authority = url.substr(0, url.find('/'));
    url.remove_prefix(authority.size());
  } else if (const size_t colon = url.find(':'); colon < url.find('/')) {
    authority = url.substr(0, colon);
    url.remove_prefix(colon + 1);
  }
  authority.remove_prefix(authority.rfind('@') + 1);
  return {lower_case(authority.substr(0, authority.find(':'))), name_ending(url)};
}

Server server_named(const std::string& host, Strings variables) {
  if (is_cloud(host)) {
    return {host, "https://api." + host, "https://api." + host + "/graphql", std::move(variables)};
  }
  return {host, "https://" + host + "/api/v3", "https://" + host + "/api/graphql", std::move(variables)};
}

Server server_at(std::string address, const std::string& origin) {
  address.erase(address.find_last_not_of('/') + 1);
  const std::optional<http::Url> url = http::Url::parse(address);
  if (!url || (url->scheme != "https" && !url->is_loopback())) {
    throw Error(origin + " must be an https address, such as https://HOST/api/v3");
  }
  std::string host = lower_case(url->host);
  if (host.starts_with("api.") && is_cloud(host.substr(4))) {
    host.erase(0, 4);
  }
  const std::string root = address.ends_with("/api/v3") ? address.substr(0, address.size() - 3) : address;
  return {host, address, root + "/graphql", is_cloud(host) ? cloud_variables() : all_variables()};
}

std::vector<Server> servers_in_environment() {
  std::vector<Server> servers;
  if (const std::string address = environment_variable("GITHUB_API_URL"); !address.empty()) {
    servers.push_back(server_at(address, "GITHUB_API_URL"));
  }
  if (const std::string host = lower_case(environment_variable("GH_HOST")); !host.empty()) {
    servers.push_back(server_named(host, is_cloud(host) ? cloud_variables() : enterprise_variables()));
  }
  return servers;
}

// Nothing if neither the user nor the remote names one.
std::optional<Server> choose_server(const Settings& settings, const GitRemote& remote) {
  if (const std::string address = settings.get("api_url"); !address.empty()) {
    return server_at(address, "`api_url`");
  }
  for (const Server& server : servers_in_environment()) {
    if (!remote.names_server() || remote.is_on(server.host)) {
      return server;
    }
  }
  if (remote.is_on(std::string(k_public_host))) {
    return server_named(std::string(k_public_host), cloud_variables());
  }
  return remote.names_server() && is_plain_name(remote.host) ? std::optional(server_named(remote.host, {}))
                                                             : std::nullopt;
}

std::optional<RepositoryName> named_repository(const Settings& settings) {
  const std::string text = settings.get("repo");
  std::optional<RepositoryName> name = name_ending(text);
  if (!text.empty() && (!name || std::ranges::count(text, '/') != 1)) {
    throw Error(quote(text) + " is not a repository; write it as OWNER/REPO");
  }
  return name;
}

Seconds seconds_setting(const Settings& settings, const std::string& key, std::string_view fallback) {
  constexpr double day = 24 * 3600;
  const std::string text = settings.get(key, fallback);
  std::string_view rest = text;
  const double seconds = take_number(rest).value_or(-1);
  if (seconds < 0 || seconds > day || !rest.empty()) {
    throw Error("`" + key + "` is " + quote(text) + "; give a number of seconds, up to a day");
  }
  return Seconds(seconds);
}

}  // namespace

PluginInfo Config::describe() {
  return {.name = "github",
          .version = RALPH_VERSION,
          .description = "GitHub issues as tasks, with pull requests and CI",
          .settings = {{"repo", "OWNER/REPO, whose open issues are the tasks"},
                       {"label", "Take only the issues that have this label"},
                       {"trusted", "Logins to trust besides those with write access"},
                       {"board", "The title of the project board, or `none` (default: the repository's name)"},
                       {"merge_method", "merge, squash or rebase (default: the first that the repository allows)"},
                       {"refresh_seconds", "How long a reading of the issues is used (default: 20)"},
                       {"remote", "The URL of the git remote, which ralph fills in", true},
                       {"api_url", "The address of the REST API, such as https://HOST/api/v3", true},
                       {"pause_seconds", "The pause between writes, which scales all retries (default: 1)", true}},
          .secrets = all_variables()};
}

Config::Config(const Settings& settings)
    : issues(named_repository(settings)),
      stories_only(!issues),
      label(settings.get("label")),
      trusted(settings.list("trusted")),
      board(settings.get("board")),
      merge_method(settings.get("merge_method")),
      refresh(seconds_setting(settings, "refresh_seconds", "20")),
      pause(seconds_setting(settings, "pause_seconds", "1")) {
  if (!merge_method.empty() && !is_among(merge_method, "merge squash rebase")) {
    throw Error("`merge_method` is " + quote(merge_method) + "; it must be merge, squash or rebase");
  }
  const GitRemote remote = parse_remote(settings.get("remote"));
  const bool remote_has_issues = !issues || (remote.repository && same_name(remote.repository->full(), issues->full()));
  const std::optional<Server> chosen = choose_server(settings, remote_has_issues ? remote : GitRemote{});
  server = chosen.value_or(server_named(std::string(k_public_host), cloud_variables()));

  if (settings.get("remote").empty()) {
    remote_problem = "the repository has no git remote; add one with `git remote add origin URL`";
  } else if (!remote.repository || (!remote.names_server() && !chosen)) {
    remote_problem = "the git remote is not a GitHub repository; if it stands for one, set GH_HOST to its host";
  } else if (remote.names_server() && !remote.is_on(server.host)) {
    remote_problem = "the git remote is on " + quote(remote.host) + ", not on " + server.host;
  } else {
    code = remote.repository;
  }
  if (!issues) {
    issues = code;
  }
}

std::string find_token(const Server& server, const Host& host) {
  for (const std::string& variable : server.token_variables) {
    if (const std::string token = environment_variable(variable); !trim(token).empty()) {
      return std::string(trim(token));
    }
  }
  // With these variables `gh` would print their token for any host, rather than the login that it keeps for this one.
  Strings command{"env"};
  for (const std::string& variable : all_variables()) {
    command.insert(command.end(), {"-u", variable});
  }
  command.insert(command.end(), {"gh", "auth", "token", "--hostname", server.host});
  const Host::Result login = host.run_program(command, "", 20);
  if (login.status == 0 && !trim(login.output).empty()) {
    return std::string(trim(login.output));
  }
  const std::string variable = server.token_variables.empty() ? "GH_HOST and its token, if that is a GitHub server"
                                                              : server.token_variables.front();
  throw Error("there is no token for " + server.host + "; run `gh auth login --hostname " + server.host + "`, or set "
              + variable);
}

}  // namespace ralph::github
