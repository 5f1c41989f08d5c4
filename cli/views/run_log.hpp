#pragma once

#include "cli/options/config.hpp"
#include "journal/run_state.hpp"

namespace ralph {

// Prints a run's events as they happen: lines for a person, or with --json the events themselves.
class RunLog {
public:
  explicit RunLog(const Config& config) : m_is_json(config.flag("json")), m_is_verbose(config.flag("verbose")) {}

  // The caller flushes the output.
  void observe(const Event& event, const RunState& state) const;

  // A notice that is no part of the journal.
  void tell(std::string text, bool is_warning = false) const;

  // What recovery adds to the journal of the run before.
  void observe_recovery(const Event& event) const;

private:
  bool m_is_json;
  bool m_is_verbose;
};

}  // namespace ralph
