#pragma once

#include "plan/plan.hpp"
#include "system/clock.hpp"

namespace ralph {

// Keeps workers on different machines from doing the same task.
class Claims {
public:
  virtual ~Claims() = default;

  virtual std::string worker() const = 0;

  // How often it is worth looking for a change.
  virtual Seconds poll_interval() const = 0;

  virtual TaskIds held_by_others(const Plan& plan) = 0;

  // Nothing if another worker has it. Otherwise the commit that a worker had pushed for it before it died, or "".
  virtual std::optional<std::string> take(const std::string& task) = 0;

  virtual void release(const std::string& task) = 0;

  // Leaves the claim, with what it says of a pushed commit, for whoever comes next.
  virtual void let_expire(const std::string& task) = 0;
};

}  // namespace ralph
