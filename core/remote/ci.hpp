#pragma once

#include <ralph/tracker.hpp>

#include "run/run.hpp"

namespace ralph {

struct CiOptions {
  Seconds interval{15};
  Seconds grace{180};  // For something to appear.
  Seconds timeout{3600};
};

// Waits for the CI of a pushed commit. Nothing if it passed, there is none, or it already failed for `before`.
std::optional<Failure> await_ci(Run& run, Forge& forge, const CiOptions& options, const std::string& task,
                                const std::string& commit, const std::string& before);

}  // namespace ralph
