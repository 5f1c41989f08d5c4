#include "run/merge_queue.hpp"

#include <algorithm>

namespace ralph {

MergeQueue::Ticket::Ticket(MergeQueue& queue, const std::stop_token& stop)
    : m_queue(queue), m_void_on_stop(stop, [this] { m_void.request_stop(); }) {
  const std::lock_guard lock(m_queue.m_mutex);
  m_number = ++m_queue.m_issued;
  m_queue.m_line.push_back(this);
}

MergeQueue::Ticket::~Ticket() { leave(); }

void MergeQueue::Ticket::leave() {
  const std::lock_guard lock(m_queue.m_mutex);
  std::list<Ticket*>& line = m_queue.m_line;
  const auto place = std::ranges::find(line, this);
  if (place == line.end()) {
    return;
  }
  const auto behind = line.erase(place);
  if (!m_offer.empty() && !m_landed) {
    std::for_each(behind, line.end(), [](Ticket* ticket) { ticket->m_void.request_stop(); });
    line.erase(behind, line.end());
  }
  m_queue.m_changed.notify_all();
}

std::optional<std::string> MergeQueue::Ticket::commit_ahead() {
  std::unique_lock lock(m_queue.m_mutex);
  const std::list<Ticket*>& line = m_queue.m_line;
  const Ticket* ahead = nullptr;
  m_queue.m_changed.wait(lock, token(), [&] {
    const auto place = std::ranges::find(line, this);
    ahead = place == line.begin() || place == line.end() ? nullptr : *std::prev(place);
    return ahead == nullptr || !ahead->m_offer.empty();
  });
  return ahead == nullptr || m_void.stop_requested() ? std::nullopt : std::optional(ahead->m_offer);
}

void MergeQueue::Ticket::offer(std::string commit) {
  const std::lock_guard lock(m_queue.m_mutex);
  m_offer = std::move(commit);
  m_queue.m_changed.notify_all();
}

bool MergeQueue::Ticket::wait_for_turn() {
  std::unique_lock lock(m_queue.m_mutex);
  m_queue.m_changed.wait(lock, token(), [&] { return m_void.stop_requested() || m_queue.m_line.front() == this; });
  return !m_void.stop_requested();
}

void MergeQueue::Ticket::step_aside() {
  leave();
  std::unique_lock lock(m_queue.m_mutex);
  const std::list<Ticket*>& line = m_queue.m_line;
  m_queue.m_changed.wait(lock, token(), [&] { return line.empty() || line.front()->m_number > m_number; });
}

}  // namespace ralph
