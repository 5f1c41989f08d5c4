#pragma once

#include "run/options.hpp"
#include "system/repository.hpp"
#include "system/sandbox.hpp"

namespace ralph {

// Where, and under what restrictions, agents, checks and hooks run.
struct Site {
  fs::path folder{};
  Strings environment{};
  std::optional<Sandbox> sandbox{};

  // `writable` holds paths in the notation of an engine's state paths.
  Program program(Strings argv, const Strings& more_environment = {}, const Strings& writable = {}) const;

  // A line of advice if `output` looks as if the sandbox denied a write. Otherwise empty.
  std::string denial_hint(std::string_view output) const;
};

// `secrets` are the names of variables to withhold. `confined` says whether to use the sandbox.
Site make_site(const Repository& repository, const fs::path& folder, const RunOptions& options, const Strings& secrets,
               bool confined);

// What the reflog says of the git commands of agents and checks.
constexpr const char* k_agent_reflog_action = "agent";

}  // namespace ralph
