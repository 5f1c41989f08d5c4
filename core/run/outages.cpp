#include "run/outages.hpp"

#include <array>
#include <cmath>

namespace ralph {
namespace {

constexpr std::array<double, 4> k_limit_minutes{5, 10, 20, 30};
constexpr double k_after_reset = 2;   // The service's clock may be behind ours.
constexpr double k_just_missed = 10;  // A stated reset that has passed is believed once.
constexpr double k_longest_delay = 300;
constexpr int k_most_errors = 40;  // About three hours.

}  // namespace

Outages::Outages(Seconds first_delay) : m_first_delay(std::max(first_delay.count(), 0.1)) {}

Outages::Outage Outages::outage_of(const EngineChoice& choice) const {
  const std::lock_guard lock(m_mutex);
  const auto found = m_outages.find(choice.label());
  return found == m_outages.end() ? Outage() : found->second;
}

double Outages::available_at(const EngineChoice& choice) const { return outage_of(choice).until; }

bool Outages::is_hopeless(const EngineChoice& choice) const { return outage_of(choice).errors >= k_most_errors; }

std::optional<double> Outages::report(const EngineChoice& choice, const Outcome& outcome, double time) {
  const std::lock_guard lock(m_mutex);
  Outage& outage = m_outages[choice.label()];
  const bool is_limit = outcome.kind == Outcome::Kind::limited;
  const auto reset = static_cast<double>(outcome.resets_at);
  if (is_limit && reset > time && reset + k_after_reset > outage.until) {
    outage.limits = 1;
    return outage.until = reset + k_after_reset;
  }
  if (outage.until > time) {  // Another slot has reported this outage.
    return std::nullopt;
  }
  if (is_limit) {
    const size_t earlier = std::min<size_t>(outage.limits++, k_limit_minutes.size() - 1);
    return outage.until = time + (reset > 0 && earlier == 0 ? k_just_missed : 60 * k_limit_minutes.at(earlier));
  }
  if (outcome.kind == Outcome::Kind::transient) {
    const double delay = std::min(std::ldexp(m_first_delay, std::min(outage.errors++, 30)), k_longest_delay);
    return outage.until = time + delay * std::uniform_real_distribution(0.75, 1.25)(m_random);
  }
  outage = {};
  return std::nullopt;
}

}  // namespace ralph
