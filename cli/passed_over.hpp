#pragma once

#include "journal/run_state.hpp"
#include "plan/plan.hpp"

namespace ralph {

// The tasks that a watch does not try again until they are edited or retried.
class PassedOver {
public:
  void add_what_was_put_down(const RunState& state, const Plan& plan);
  void retry(const std::string& id) { m_tasks.erase(id); }

  // Those that the plan lists as they were.
  TaskIds still_in(const Plan& plan) const;

private:
  std::map<std::string, Task> m_tasks;
};

}  // namespace ralph
