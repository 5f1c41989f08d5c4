#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

namespace ralph {

// The order in which finished work lands. Each entry is built on the one ahead, before that one is known to be good.
// It knows nothing of git: commits are just names.
class MergeQueue {
public:
  // A place at the back of the queue. Giving it up after an offer, without landing, voids all the places behind it.
  class Ticket {
  public:
    // `stop` voids it too.
    Ticket(MergeQueue& queue, const std::stop_token& stop);
    Ticket(const Ticket&) = delete;
    ~Ticket();

    // Waits for the commit that the entry ahead offers. Nothing if there is none ahead, or the ticket is void.
    std::optional<std::string> commit_ahead();

    // Lets the entry behind build on this commit.
    void offer(std::string commit);

    // Waits until all those ahead have landed. Returns false if the ticket is void.
    bool wait_for_turn();

    // Leaves the queue without an offer, and waits until those that were ahead have left it too.
    void step_aside();

    void landed() { m_landed = true; }

    // Stopped when the ticket becomes void.
    std::stop_token token() const { return m_void.get_token(); }

  private:
    void leave();

    MergeQueue& m_queue;
    uint64_t m_number = 0;
    std::string m_offer;
    bool m_landed = false;
    std::stop_source m_void;
    std::stop_callback<std::function<void()>> m_void_on_stop;
  };

private:
  std::mutex m_mutex;
  std::condition_variable_any m_changed;
  std::list<Ticket*> m_line;
  uint64_t m_issued = 0;
};

}  // namespace ralph
