#pragma once

#include "cli/options/config.hpp"
#include "journal/run_state.hpp"

namespace ralph {

// Prints a run's events as they happen: lines for a person, or with --json the events themselves.
class RunLog {
public:
  explicit RunLog(const Config& config) : m_config(config) {}

  void observe(const Event& event, const RunState& state) const;

  // What recovery adds to the journal of the run before.
  void observe_recovery(const Event& event) const;

private:
  const Config& m_config;
};

}  // namespace ralph
