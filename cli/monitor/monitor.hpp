#pragma once

#include <deque>

#include "cli/control.hpp"
#include "cli/monitor/detail.hpp"
#include "cli/monitor/task_list.hpp"

namespace ralph {

// What `ralph monitor` shows, and what its keys do. It knows nothing of the terminal.
class Monitor {
public:
  Monitor(const Store& store, const Repository& repository);

  // Takes in what has happened.
  void refresh();

  // With a key of Screen's. Returns false to leave.
  bool press(const std::string& key);

  Rows frame(Size size);

private:
  void remember(const Event& event);
  void read_commits();
  bool move(const std::string& key);
  void steer(const std::string& key);
  void send(const Order& order, std::string confirmation);

  Rows header(size_t columns) const;
  Rows task_pane(Size size);
  Rows detail_pane(Size size);
  Rows activity_pane(Size size) const;
  Rows commit_pane(Size size) const;
  Row key_row() const;

  const Repository& m_repository;
  Follower m_run;
  TaskList m_tasks{m_run};
  Detail m_detail{m_run, m_repository};
  std::deque<Row> m_activity;
  Rows m_commits;
  bool m_commits_are_stale = true;
  ptrdiff_t m_page = 1;
  bool m_asks_to_stop = false;
  std::string m_message;  // The answer to the last key.
};

}  // namespace ralph
