#include "cli/views/follower.hpp"

namespace ralph {
namespace {

constexpr Seconds k_between_searches(1);

}  // namespace

Follower::Follower(Store own) : m_own(std::move(own)), m_store(m_own) {}

bool Follower::refresh(const Observer& observer) {
  if (!m_is_live && now() >= m_next_search) {
    look_for_new_run();
  }
  if (!m_reader) {
    return false;
  }
  // Asked first, or a run that ends just now would seem to have been killed.
  const std::optional<int> runner = m_store.runner();
  const bool has_grown = m_reader->read([&](const Event& event) {
    m_state.apply(event);
    if (observer) {
      observer(event);
    }
  });
  const bool was_live = std::exchange(m_is_live, runner == m_state.run().pid && !m_state.ended());
  return has_grown || was_live != m_is_live;
}

void Follower::look_for_new_run() {
  m_next_search = deadline_after(k_between_searches);
  m_store = store_to_watch(m_own);
  if (const std::optional<fs::path> latest = m_store.latest_run(); latest && *latest != m_run_folder) {
    m_reader.emplace(*latest);
    m_run_folder = *latest;
    m_state = {};
  }
}

}  // namespace ralph
