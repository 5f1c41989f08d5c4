#include "run/budget.hpp"

#include <cmath>

namespace ralph {
namespace {

bool has_reached(double spent, double limit) {
  constexpr double k_rounding = 1e-9;
  return limit > 0 && spent >= limit - k_rounding;
}

}  // namespace

Budget::Budget(const AgentOptions& options, std::vector<std::unique_ptr<CostModel>> cost_models)
    : m_run_limit(options.max_cost), m_task_limit(options.max_task_cost), m_cost_models(std::move(cost_models)) {}

Spend Budget::price(Usage usage, const std::string& model) const {
  if (usage.model.empty()) {
    usage.model = model;
  }
  for (const std::unique_ptr<CostModel>& cost_model : m_cost_models) {
    if (!usage.cost_usd) {
      usage.cost_usd = cost_model->price(usage);
    }
  }
  return {usage.model, usage.input, usage.cache_read, usage.cache_write, usage.output, usage.cost_usd};
}

void Budget::charge(const std::string& task, double usd) {
  std::unique_lock lock(m_mutex);
  m_spent += usd;
  m_spent_by_task[task] += usd;
  if (has_reached(m_spent, m_run_limit)) {
    lock.unlock();
    m_spent_all.request_stop();
  }
}

double Budget::spent_on(const std::string& task) const {
  const std::lock_guard lock(m_mutex);
  const auto found = m_spent_by_task.find(task);
  return found == m_spent_by_task.end() ? 0 : found->second;
}

bool Budget::task_is_spent(const std::string& task) const {
  const std::lock_guard lock(m_mutex);
  return has_reached(spent_on(task), m_task_limit);
}

double Budget::left_for(const std::string& task) const {
  const std::lock_guard lock(m_mutex);
  const double left = std::min(m_run_limit > 0 ? m_run_limit - m_spent : INFINITY,
                               m_task_limit > 0 ? m_task_limit - spent_on(task) : INFINITY);
  return is_limited() ? std::max(left, 1e-6) : 0;
}

}  // namespace ralph
