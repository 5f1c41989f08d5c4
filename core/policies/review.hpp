#pragma once

#include "run/policy.hpp"

namespace ralph {

// Has a fresh agent judge work that the checks cannot: a task found already done, or checks that may be weakened.
class Review final : public Policy {
public:
  enum class Scope { doubtful_work, all_work };

  explicit Review(Scope scope) : m_scope(scope) {}

  std::string concern(const Run& run, const Submission& work) const override;
  std::optional<Failure> judge(Run& run, const Submission& work, const std::string& concern) override;

private:
  Scope m_scope;
};

}  // namespace ralph
