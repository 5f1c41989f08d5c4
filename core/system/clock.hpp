#pragma once

#include <chrono>
#include <stop_token>
#include <string>

namespace ralph {

using Seconds = std::chrono::duration<double>;
using Instant = std::chrono::steady_clock::time_point;

constexpr Instant k_never = Instant::max();

inline Instant now() { return std::chrono::steady_clock::now(); }

// A limit of zero is no limit.
Instant deadline_after(Seconds limit);

// Wall time, which also passes while the machine sleeps.
double epoch_seconds();

// Returns false if it was stopped first.
bool sleep_for(Seconds duration, const std::stop_token& stop);

// In the local zone, with the fields of strftime.
std::string local_time(double epoch, const char* pattern);

// "0.4s", "12s", "3m 05s", "2h 10m".
std::string duration_text(double seconds);

}  // namespace ralph
