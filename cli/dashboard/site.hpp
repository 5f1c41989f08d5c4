#pragma once

#include "cli/dashboard/gate.hpp"
#include "cli/dashboard/history.hpp"
#include "cli/views/follower.hpp"

namespace ralph::dashboard {

// The page's files, and what it asks about the latest run. It looks at the run only when asked.
class Site {
public:
  // Reads the run so far, so that the first visit is quick.
  Site(const Repository& repository, const Store& store);

  const std::string& token() const { return m_gate.token(); }

  Answer answer(const Request& request);

private:
  Answer answer_to(const Route& route);
  const TaskRecord& task_in(const Route& route) const;
  Reply log_in(const Route& route) const;
  void refresh();

  const Repository& m_repository;
  Gate m_gate;
  Follower m_run;
  History m_history;
};

}  // namespace ralph::dashboard
