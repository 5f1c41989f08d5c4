// Staging and screening what an agent left in a workspace.
#pragma once

#include "run/workspace.hpp"

namespace ralph {

struct Harvest {
  std::vector<Change> changes{};  // Against the base, without bookkeeping or litter.
  std::vector<Refusal> refusals{};
  Bookkeeping::Findings findings{};
  std::string trouble{};  // Why something could not be staged.
  bool folded_with_conflicts = false;
};

// Stages all that has changed since `base`, the agent's own commits included.
Harvest harvest(Workspace& workspace, const std::string& base);

// The staged files that gained conflict markers.
Strings files_with_markers(const Git& git, const std::string& base);

}  // namespace ralph
