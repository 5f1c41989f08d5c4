#pragma once

#include "cli/views/console.hpp"
#include "cli/views/glance.hpp"
#include "cli/views/run_log.hpp"

namespace ralph {

// What a run shows of itself: its log, an account of the running tasks every half minute, and on a terminal a footer.
class LiveView {
public:
  LiveView(const Config& config, Console& console);
  LiveView(const LiveView&) = delete;
  ~LiveView();

  void observe(const Event& event, const RunState& state);

private:
  // What the last account said of a task.
  struct Told {
    size_t revision = 0;
    size_t times_unchanged = 0;
  };

  void keep_time(const std::stop_token& stop);
  void give_account(const Glance& glance);
  Glance latest();

  RunLog m_log;
  Console& m_console;
  bool m_is_for_person;
  bool m_is_verbose;
  size_t m_left_out = 0;
  std::map<std::string, Told> m_told;
  std::mutex m_mutex;
  Glance m_glance;
  std::jthread m_thread;
};

}  // namespace ralph
