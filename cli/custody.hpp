#pragma once

#include "cli/app.hpp"

namespace ralph {

// The sole right to change a checkout, which has been recovered from whatever ended the last run.
class Custody {
public:
  explicit Custody(App& app);

  const std::vector<TaskHeld>& held() const { return m_held; }

  // Deletes the branch of held work, for the views too.
  void discard(const TaskHeld& task) const;

  // After a run under this custody.
  void recover_again();

private:
  App& m_app;
  RunnerLock m_lock;
  std::vector<TaskHeld> m_held;
};

}  // namespace ralph
