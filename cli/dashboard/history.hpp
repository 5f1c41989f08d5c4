#pragma once

#include <deque>

#include "cli/views/event_text.hpp"

namespace ralph::dashboard {

struct FeedEntry {
  size_t number = 0;
  double time = 0;
  std::string task;  // Empty if it is about the run.
  EventText text;
};

// What had been spent by a time.
struct Spending {
  double time = 0;
  double usd = 0;
  uint64_t tokens = 0;
};

// What the page shows of a run's past, which the run's state does not keep.
class History {
public:
  // `state` already includes the event.
  void observe(const Event& event, const RunState& state);

  // The latest entries, newest first.
  const std::deque<FeedEntry>& feed() const { return m_feed; }

  // Thinned out to as many points as a chart can show. The last is always there.
  std::vector<Spending> spending() const;

private:
  std::deque<FeedEntry> m_feed;
  std::vector<Spending> m_spending;
};

}  // namespace ralph::dashboard
