#pragma once

#include "run/policy.hpp"
#include "run/prompts.hpp"

namespace ralph {

// For a run that leaves the tests out: agents need not spend their time on any either.
class SkippedTests final : public Policy {
public:
  std::string prompt_section(const Ledger& /*ledger*/) const override {
    return section("Tests",
                   "This run leaves tests out. Whatever was said above, write and run none unless the task asks "
                   "for them. Existing tests must still not be deleted or weakened.");
  }
};

}  // namespace ralph
