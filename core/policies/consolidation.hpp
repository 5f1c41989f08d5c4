#pragma once

#include "run/policy.hpp"

namespace ralph {

// When a backlog is finished, has an agent merge the new notes into the project's instructions for agents.
class Consolidation final : public Policy {
public:
  // The names of the files that the agent may change.
  explicit Consolidation(Strings file_names) : m_file_names(std::move(file_names)) {}

  void before_run(Run& run) override;
  void after_run(Run& run, Workspace* workspace) override;

private:
  Strings m_file_names;
};

}  // namespace ralph
