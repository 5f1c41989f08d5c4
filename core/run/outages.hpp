#pragma once

#include <mutex>
#include <random>

#include "run/options.hpp"

namespace ralph {

// Which engines are limited or down, and until when. It is shared, so one slot's news pauses them all.
// Times are seconds since the epoch. Any thread may call it.
class Outages {
public:
  // `first_delay` is where the backoff for transient errors starts.
  explicit Outages(Seconds first_delay);

  double available_at(const EngineChoice& choice) const;

  // Takes note of how a run ended. Returns the end of the outage if that is news.
  std::optional<double> report(const EngineChoice& choice, const Outcome& outcome, double time);

  // Whether it has been down for so many tries in a row that the run should end.
  bool is_hopeless(const EngineChoice& choice) const;

private:
  struct Outage {
    double until = 0;
    int limits = 0;
    int errors = 0;
  };

  Outage outage_of(const EngineChoice& choice) const;

  double m_first_delay;
  mutable std::mutex m_mutex;
  std::map<std::string, Outage> m_outages;
  std::minstd_rand m_random{std::random_device()()};
};

}  // namespace ralph
