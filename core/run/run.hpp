#pragma once

#include "journal/store.hpp"
#include "run/agents.hpp"
#include "run/ledger.hpp"
#include "run/policy.hpp"
#include "run/prompts.hpp"

namespace ralph {

using Policies = std::vector<std::unique_ptr<Policy>>;

// What a checkout's workspaces need, in a run or in the recovery of one.
struct Ground {
  const RunOptions& options;
  const Repository& repository;
  const Store& store;
  Journal& journal;
  const Ledger& ledger;
  const Policies& policies;
  std::string home_branch;  // The branch that the checkout is on when no attempt uses it.
};

class Checks;
class Claims;
class Destination;

// What the tasks of one run share. All of it may be used from any thread.
struct Run : Ground {
  const Prompts& prompts;
  Agents& agents;
  Checks& checks;
  Destination& destination;
  Claims* claims;   // Null unless the backlog is shared with other workers.
  fs::path origin;  // The person's own checkout: the repository's root, or the one that a feature's worktree came from.
  Strings secrets;  // Variables that agents and checks do not inherit.
  bool confined;
  std::stop_token stop;
};

// Renders a role's prompt with the variables that do not depend on the attempt.
std::string compose_prompt(const Prompts& prompts, std::string_view role, const Ledger& ledger,
                           const std::string& branch, Variables values);

// The backlog's introduction and the policies' sections.
std::string shared_context(const Ledger& ledger, const Backlog& backlog, const Policies& policies);

}  // namespace ralph
