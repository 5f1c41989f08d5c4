#pragma once

#include <deque>
#include <thread>

#include "run/roster.hpp"

namespace ralph {

// What a person can ask of a running loop.
struct Order {
  enum class Kind { pause, resume, stop, interrupt, retry };

  Kind kind;
  std::string task{};  // For retry.
};

// Fills free slots with ready tasks until none is left or the run must end. Each task runs on a thread of its own,
// and reports back once.
class Loop {
public:
  // `stop` is the source of the run's stop token.
  Loop(Run& run, std::stop_source stop, const std::vector<TaskHeld>& held);

  // Everything after the journal's first event, up to and including its last.
  RunEnded run();

  // From any thread.
  void steer(Order order);

private:
  struct Report {
    size_t slot;
    std::string task;
    bool was_rough;
    TaskRun::Result result;
  };

  struct Slot {
    std::unique_ptr<Workspace> workspace;
    std::jthread worker;
  };

  using Message = std::variant<Report, Order>;

  void work();
  bool fill_slots();
  void start(const TaskRun::Start& start);
  Workspace& workspace_of(size_t slot);
  void post(Message message);
  void await_messages();
  void take_messages();
  void take(Report& report);
  void take(const Order& order);
  void halt(const Halt& cause);
  void guarded(const std::function<void()>& step);
  void run_last_steps();
  void close_workspaces();
  RunEnded ending() const;

  Run& m_run;
  std::stop_source m_stop;
  Iterations m_iterations;
  Roster m_roster;
  Instant m_deadline;
  int m_failures_in_a_row = 0;
  bool m_paused = false;
  std::optional<Halt> m_halt;  // No further task starts.

  std::mutex m_mutex;
  std::condition_variable_any m_posted;
  std::deque<Message> m_messages;
  std::vector<Slot> m_slots;
};

}  // namespace ralph
