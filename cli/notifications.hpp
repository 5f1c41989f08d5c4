#pragma once

#include <condition_variable>
#include <deque>
#include <list>
#include <thread>

#include "cli/app.hpp"

namespace ralph {

// Passes events to the notifiers that the settings name. Each has a thread of its own, so none can slow the run.
class Notifications {
public:
  // Throws if a notifier or its settings are wrong.
  explicit Notifications(App& app);

  // Waits until each has been offered its last event.
  ~Notifications() = default;

  void observe(const Event& event, const RunState& state);

private:
  class Channel {
  public:
    Channel(std::string name, std::unique_ptr<Notifier> notifier);
    void send(const Notification& notification);

  private:
    void deliver(const std::stop_token& stop);

    std::string m_name;
    std::unique_ptr<Notifier> m_notifier;
    std::mutex m_mutex;
    std::condition_variable_any m_sent;
    std::deque<Notification> m_queue;
    std::jthread m_thread;
  };

  bool is_wanted(const Event& event) const;

  Strings m_types;
  std::list<Channel> m_channels;
};

}  // namespace ralph
