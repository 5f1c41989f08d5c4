#pragma once

#include <memory>
#include <mutex>

#include "journal/events.hpp"
#include "run/options.hpp"

namespace ralph {

// Prices usage, and holds the run and each task to their limits. Any thread may call it.
class Budget {
public:
  // The first cost model that knows a price decides.
  Budget(const AgentOptions& options, std::vector<std::unique_ptr<CostModel>> cost_models);

  bool is_limited() const { return m_run_limit > 0 || m_task_limit > 0; }

  // `model` stands in where the usage names none.
  Spend price(Usage usage, const std::string& model) const;

  void charge(const std::string& task, double usd);

  double spent_on(const std::string& task) const;
  bool run_is_spent() const { return m_spent_all.stop_requested(); }
  bool task_is_spent(const std::string& task) const;

  // What an agent for that task may still spend, or 0 for no limit.
  double left_for(const std::string& task) const;

  std::stop_token when_run_is_spent() const { return m_spent_all.get_token(); }

private:
  double m_run_limit;
  double m_task_limit;
  std::vector<std::unique_ptr<CostModel>> m_cost_models;
  mutable std::recursive_mutex m_mutex;
  double m_spent = 0;
  std::map<std::string, double> m_spent_by_task;
  std::stop_source m_spent_all;
};

}  // namespace ralph
