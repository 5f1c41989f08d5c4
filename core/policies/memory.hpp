#pragma once

#include "run/policy.hpp"

namespace ralph {

// Puts the guardrails, the known patterns and the latest notes into each prompt, within a fixed size.
class Memory final : public Policy {
public:
  explicit Memory(const fs::path& root) : m_root(root), m_origin(root) {}

  void before_run(Run& run) override;
  std::string prompt_section(const Ledger& ledger) const override;

private:
  std::string guardrails(const Ledger& ledger) const;

  fs::path m_root;
  fs::path m_origin;  // Where the person started the run. A feature's folder lacks what they have not committed.
};

// The lines of a progress file that are neither headings nor rules.
std::string notes_in(std::string_view progress);

}  // namespace ralph
