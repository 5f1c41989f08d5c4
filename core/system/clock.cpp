#include "system/clock.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <condition_variable>
#include <ctime>
#include <mutex>

namespace ralph {

Instant deadline_after(Seconds limit) {
  return limit.count() > 0 ? now() + std::chrono::duration_cast<Instant::duration>(limit) : k_never;
}

double epoch_seconds() { return Seconds(std::chrono::system_clock::now().time_since_epoch()).count(); }

bool sleep_for(Seconds duration, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, duration, [] { return false; });
  return !stop.stop_requested();
}

std::string local_time(double epoch, const char* pattern) {
  const auto time = static_cast<time_t>(epoch);
  tm fields{};
  localtime_r(&time, &fields);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), pattern, &fields)};
}

std::string duration_text(double seconds) {
  const long whole = std::lround(seconds);
  if (seconds < 9.95) {
    return fmt::format("{:.2g}s", std::round(seconds * 10) / 10);
  }
  if (whole < 60) {
    return fmt::format("{}s", whole);
  }
  return whole < 3600 ? fmt::format("{}m {:02}s", whole / 60, whole % 60)
                      : fmt::format("{}h {:02}m", whole / 3600, whole / 60 % 60);
}

}  // namespace ralph
