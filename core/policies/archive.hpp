#pragma once

#include "run/policy.hpp"

namespace ralph {

// When the backlog names another branch than it did last time, files the previous plan and its progress under
// archive/, and starts the progress afresh.
class Archive final : public Policy {
public:
  void before_run(Run& run) override;
  void after_run(Run& run, Workspace* workspace) override;
};

}  // namespace ralph
