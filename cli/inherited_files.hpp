#pragma once

#include "run/policy.hpp"

namespace ralph {

// Says which files of an earlier runner have no effect here, and what would give them one.
class InheritedFiles final : public Policy {
public:
  // What the person has already chosen for this runner, and so needs no advice on.
  struct Chosen {
    bool prompt = false;
    bool setup = false;
  };

  explicit InheritedFiles(Chosen chosen) : m_chosen(chosen) {}

  void before_run(Run& run) override;

  Strings advice(const fs::path& root) const;

private:
  Chosen m_chosen;
};

}  // namespace ralph
