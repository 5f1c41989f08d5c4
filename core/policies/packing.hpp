#pragma once

#include <atomic>

#include "run/policy.hpp"

namespace ralph {

// The runner's git commands start no maintenance, and each task leaves a dozen loose objects, among them a whole copy
// of the task file. This packs them once there are more than `gc.auto`. It deletes no object and touches no ref, so
// other tasks go on meanwhile. If it fails, they stay loose.
class Packing final : public Policy {
public:
  void prepare(Run& run, Workspace& workspace) override;

private:
  std::atomic<size_t> m_calls = 0;
};

}  // namespace ralph
