#include "cli/passed_over.hpp"

namespace ralph {

void PassedOver::add_what_was_put_down(const RunState& state, const Plan& plan) {
  for (const TaskRecord* task : state.put_down()) {
    // A service that took the failure lists the task as optional, and knows best when that ends.
    const Task* listed = plan.find(task->id);
    if (task->requeued) {
      m_tasks.erase(task->id);
    } else if (task->started > 0 && task->held && task->held->hold != Hold::interrupted && listed != nullptr
               && listed->is_open()) {
      m_tasks[task->id] = *listed;
    }
  }
}

TaskIds PassedOver::still_in(const Plan& plan) const {
  TaskIds ids;
  for (const auto& [id, earlier] : m_tasks) {
    if (const Task* listed = plan.find(id)) {
      Task current = *listed;
      current.line = earlier.line;
      current.phase = earlier.phase;
      if (current == earlier) {
        ids.insert(id);
      }
    }
  }
  return ids;
}

}  // namespace ralph
