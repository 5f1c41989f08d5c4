#pragma once

#include "cli/planning/draft.hpp"
#include "cli/planning/questions.hpp"
#include "run/run.hpp"

namespace ralph {

// Has agents study and plan in scratch copies of the project, with the limits and confinement of a run.
// Its functions throw Halt if they are interrupted, reach a limit, or the agent cannot do what is asked.
class Planner {
public:
  struct Study {
    std::vector<Question> questions{};
    std::string findings{};
  };

  // Throws if the engine is not ready.
  Planner(App& app, const PlanRequest& request);

  Study study();

  // Returns a draft without problems. The latest draft is also kept in the folder.
  Draft write(const std::string& findings, const std::string& answers);

  // Holds the journal and the transcripts.
  const fs::path& folder() const { return m_journal->folder(); }
  const Totals& totals() const { return m_state.totals(); }

private:
  class Desk;

  Reply ask_at(const Desk& desk, Variables brief, int attempt);
  Draft keep_draft(const Desk& desk);

  App& m_app;
  const PlanRequest& m_request;
  RunOptions m_options;
  Prompts m_prompts;
  Engines m_engines;
  Budget m_budget;
  RunState m_state;
  std::stop_source m_stop;
  std::optional<Journal> m_journal;
  std::optional<Agents> m_agents;
  bool m_confined = false;
};

}  // namespace ralph
