#pragma once

#include "run/policy.hpp"

namespace ralph {

// When a backlog is finished, has an agent merge the new notes into AGENTS.md or CLAUDE.md.
class Consolidation final : public Policy {
public:
  void before_run(Run& run) override;
  void after_run(Run& run, Workspace* workspace) override;
};

}  // namespace ralph
