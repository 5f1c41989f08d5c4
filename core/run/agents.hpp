#pragma once

#include <atomic>

#include "journal/journal.hpp"
#include "run/budget.hpp"
#include "run/engines.hpp"
#include "run/failure.hpp"
#include "run/outages.hpp"
#include "run/signals.hpp"
#include "run/site.hpp"

namespace ralph {

struct Assignment {
  std::string role;
  const Task& task;  // Its id is empty for work that belongs to no task.
  int attempt;
  const Site& site;
  std::string prompt;
};

struct Reply {
  std::optional<Failure> failure{};  // The agent did not finish its turn.
  std::string message{};
  Signals signals{};
};

// Why the reply is no claim that the assignment is done.
std::optional<Failure> lack_of_claim(const Reply& reply, const Site& site, bool ticked_itself = false);

// Gets an assignment done by some agent, through usage limits and outages. Any thread may call it.
class Agents {
public:
  Agents(Engines& engines, Budget& budget, Journal& journal, const RunOptions& options, std::stop_token stop);

  // Throws Halt if the run ends first, its budget is spent, or the engine needs a person.
  Reply ask(const Assignment& assignment);

  double spent_on(const std::string& task) const { return m_budget.spent_on(task); }

  // From now on a wait for a limit or an outage ends the task instead.
  void stop_waiting() { m_may_wait = false; }

  // Throws Halt if no agent may be started any more.
  void check_run_goes_on() const;

private:
  EngineChoice await_one_of(const std::vector<EngineChoice>& choices) const;
  Outcome run_once(const Assignment& assignment, const EngineChoice& choice);
  void note_outage(const std::vector<EngineChoice>& choices, const EngineChoice& choice, const Outcome& outcome);

  Engines& m_engines;
  Budget& m_budget;
  Journal& m_journal;
  const AgentOptions& m_options;
  std::stop_token m_stop;
  Outages m_outages;
  std::atomic<bool> m_may_wait = true;
};

// Throws if an engine that the run could use is not ready, or if there is a budget that could not be measured.
void require_engines(Engines& engines, const Budget& budget, const Plan& plan);

}  // namespace ralph
