// What commands print with --json. Keys may be added; those that exist keep their meaning (docs/events.md).
#pragma once

#include "host/descriptor.hpp"
#include "journal/run_state.hpp"
#include "run/ledger.hpp"

namespace ralph {

struct Rehearsed {
  std::vector<const Task*> order;
  std::string target;
  std::string folder;
  Strings checks;
  std::string engine;
  Strings command;
  Strings variables;  // The names of those that the engine sets, and with a minus those that it removes.
  std::string prompt;
};

std::string tasks_json(const Ledger& ledger, const Plan& plan);
std::string status_json(const RunState& state, bool is_live);
std::string plugins_json(const std::vector<const Descriptor*>& plugins);
std::string dry_run_json(const Rehearsed& run);

}  // namespace ralph
