#pragma once

#include "cli/planning/request.hpp"
#include "cli/planning/scratch_copy.hpp"
#include "plan/plan.hpp"

namespace ralph {

// What the agent has written, as a run would read it.
struct Draft {
  std::map<std::string, std::string> files{};  // The request's results that exist, by name.
  Backlog backlog{};
  Strings problems{};  // Empty if it can be used.
};

Draft read_draft(App& app, const PlanRequest& request, const ScratchCopy& scratch);

}  // namespace ralph
