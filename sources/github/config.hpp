// The plugin's settings, and the server and repositories that they lead to.
#pragma once

#include <chrono>
#include <ralph/plugin.hpp>

#include "http/url.hpp"

namespace ralph::github {

using Seconds = std::chrono::duration<double>;

struct RepositoryName {
  std::string owner;
  std::string name;

  std::string full() const { return owner + "/" + name; }
};

struct Server {
  std::string host;  // As people and `gh` know it: "github.com".
  std::string rest;  // Without a slash at the end.
  std::string graphql;

  // Those that may hold this server's token. There are none for a host that only the remote names.
  Strings token_variables;
};

struct Config {
  // Throws for a setting that is wrong, but not for a remote that is elsewhere: that only matters once it is used.
  explicit Config(const Settings& settings);

  static PluginInfo describe();

  Server server;
  std::optional<RepositoryName> issues;  // Where the backlog is.
  std::optional<RepositoryName> code;    // Where pushes go.
  std::string remote_problem;            // Why there is no `code`.
  bool stories_only = false;             // The backlog is the issues with ralph's own labels.
  std::string label;
  Strings trusted;
  std::string board;
  std::string merge_method;
  Seconds refresh;
  Seconds pause;
};

// From the environment, or from `gh`. Throws if there is none.
std::string find_token(const Server& server, const Host& host);

}  // namespace ralph::github
