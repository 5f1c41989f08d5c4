// How signals and other terminals reach a running loop.
#pragma once

#include <csignal>
#include <thread>

#include "journal/run_state.hpp"
#include "journal/store.hpp"
#include "run/loop.hpp"

namespace ralph {

// Turns signals and the orders of `ralph pause` and the like into calls, on a thread of its own. A second interrupt
// ends the process at once. It must be made before any other thread, which would otherwise get the signals.
class Control {
public:
  Control(const Store& store, std::function<void(Order)> on_order);
  ~Control();

  // From now on, a signal that comes while there is no Control waits for the next one.
  static void defer_signals();

  // The exit status of the latest order to end that any Control has taken. Its listener may have finished just before.
  static std::optional<int> asked_to_end();

private:
  void pass_on(Order order);
  void listen();
  void read_orders();

  std::function<void(Order)> m_on_order;
  sigset_t m_previous_mask{};
  File m_signals;
  File m_orders;
  std::array<File, 2> m_quit;  // A pipe, which is closed to end the thread.
  std::string m_unread;
  std::thread m_thread;
};

// Throws if no runner is there.
void send_order(const Store& store, const Order& order);

// Throws if the run would take no notice of the order.
void require_heeded(const Order& order, const RunState& state);

}  // namespace ralph
