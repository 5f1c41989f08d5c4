#pragma once

#include <algorithm>
#include <mutex>
#include <optional>

#include "run/failure.hpp"
#include "system/text.hpp"

namespace ralph {

// Counts `implement` runs against their limit. Any thread may call it.
class Iterations {
public:
  // Without a fixed limit, it follows the size of the backlog. A limit of 0 is none.
  explicit Iterations(std::optional<size_t> fixed) : m_fixed(fixed) {}

  // `tasks` counts those that are open and those that this run has landed.
  void allow_for(size_t tasks) {
    const std::lock_guard lock(m_mutex);
    m_automatic = std::max(m_automatic, (tasks * 13 + 9) / 10);
  }

  size_t limit() const {
    const std::lock_guard lock(m_mutex);
    return m_fixed.value_or(m_automatic);
  }

  // Both throw Halt if none is left.
  void require_one() const {
    const std::lock_guard lock(m_mutex);
    if (limit() > 0 && m_taken >= limit()) {
      throw Halt(Ending::limit, "the limit of " + count_of(limit(), "iteration") + " is reached (--max-iterations)");
    }
  }

  void take() {
    const std::lock_guard lock(m_mutex);
    require_one();
    ++m_taken;
  }

private:
  mutable std::recursive_mutex m_mutex;
  std::optional<size_t> m_fixed;
  size_t m_automatic = 20;
  size_t m_taken = 0;
};

}  // namespace ralph
