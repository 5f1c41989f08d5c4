#pragma once

#include "run/policy.hpp"

namespace ralph {

// Puts the guardrails, the known patterns and the latest notes into each prompt, within a fixed size.
class Memory final : public Policy {
public:
  explicit Memory(fs::path root) : m_root(std::move(root)) {}

  std::string prompt_section(const Ledger& ledger) const override;

private:
  fs::path m_root;
};

// The lines of a progress file that are neither headings nor rules.
std::string notes_in(std::string_view progress);

}  // namespace ralph
