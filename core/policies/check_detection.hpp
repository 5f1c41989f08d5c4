#pragma once

#include "run/policy.hpp"

namespace ralph {

// The checks that --no-tests and --no-lint leave out, known by their names.
struct SkippedChecks {
  bool tests = false;
  bool lint = false;

  bool includes(const Check& check) const;
};

// Finds a project's own tests, linter and type checker.
class CheckDetection final : public Policy {
public:
  explicit CheckDetection(SkippedChecks skipped = {}) : m_skipped(skipped) {}

  std::vector<Check> detect_checks(const fs::path& folder) const override;

private:
  SkippedChecks m_skipped;
};

// The recipe of a Makefile's target, with its prerequisites. Nothing if there is no such target.
std::optional<std::string> make_rule(std::string_view makefile, std::string_view target);

}  // namespace ralph
