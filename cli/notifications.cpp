#include "cli/notifications.hpp"

#include "cli/views/event_text.hpp"
#include "cli/views/progress.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr size_t k_longest_queue = 200;
constexpr double k_long_wait = 120;
constexpr Seconds k_time_to_catch_up(3);

bool needs_person(const Event& event) {
  if (const auto* held = std::get_if<TaskHeld>(&event.body)) {
    return held->hold != Hold::interrupted;
  }
  const auto* ended = std::get_if<RunEnded>(&event.body);
  return ended != nullptr && ended->exit_status == 1;
}

}  // namespace

Notifications::Notifications(App& app) : m_types(app.config().list("notify_events")) {
  for (const Config::Entry& type : app.config().entries("notify_events")) {
    if (!contains(event_types(), type.value)) {
      fail("{}: there is no event `{}`.{} They are: {}.", type.origin, type.value,
           suggestion(type.value, event_types()), join(event_types(), ", "));
    }
  }
  for (const std::string& name : app.config().list("notify")) {
    m_channels.emplace_back(name, app.plugins().notifier(name));
  }
}

bool Notifications::is_wanted(const Event& event) const {
  if (!m_types.empty()) {
    return contains(m_types, event.type());
  }
  const auto* wait = std::get_if<WaitStarted>(&event.body);
  return needs_person(event) || std::holds_alternative<RunEnded>(event.body)
         || (wait != nullptr && wait->fallback.empty() && wait->until - event.time >= k_long_wait);
}

void Notifications::observe(const Event& event, const RunState& state) {
  if (m_channels.empty() || !is_wanted(event)) {
    return;
  }
  const std::optional<EventText> line = describe(event, state);
  const std::string text = std::holds_alternative<RunEnded>(event.body) ? verdict_on(state, true).headline
                           : line                                       ? line->text
                                                                        : std::string(event.type());
  const auto* held = std::get_if<TaskHeld>(&event.body);
  const auto* landed = std::get_if<TaskLanded>(&event.body);
  const std::string more = held != nullptr     ? fmt::format("\n{}\n{}", one_line(held->title), next_step(*held))
                           : landed != nullptr ? "\n" + one_line(landed->title)
                                               : "";
  const std::string project = fs::path(state.run().folder).filename();
  const Notification notification{std::string(event.type()), printable(project + ": " + text + more), to_json(event),
                                  needs_person(event)};
  for (Channel& channel : m_channels) {
    channel.send(notification);
  }
}

Notifications::Channel::Channel(std::string name, std::unique_ptr<Notifier> notifier)
    : m_name(std::move(name)), m_notifier(std::move(notifier)) {}

void Notifications::Channel::send(const Notification& notification) {
  const std::lock_guard lock(m_mutex);
  if (m_queue.size() >= k_longest_queue) {
    m_queue.pop_front();
  }
  m_queue.push_back(notification);
  m_sent.notify_one();
  if (!m_thread.joinable()) {
    m_thread = std::jthread([this](const std::stop_token& stop) { deliver(stop); });
  }
}

void Notifications::Channel::deliver(const std::stop_token& stop) {
  std::unique_lock lock(m_mutex);
  Instant deadline = k_never;
  while (m_sent.wait(lock, stop, [&] { return !m_queue.empty(); })) {
    deadline = stop.stop_requested() ? std::min(deadline, deadline_after(k_time_to_catch_up)) : k_never;
    if (now() >= deadline) {
      m_queue.erase(m_queue.begin(), m_queue.end() - 1);  // The last one tells how the run ended.
    }
    const Notification next = std::move(m_queue.front());
    m_queue.pop_front();
    lock.unlock();
    try {
      m_notifier->notify(next);
    } catch (const std::exception& error) {
      print_warning(fmt::format("the notifier `{}` failed: {}", m_name, error.what()));
    }
    lock.lock();
  }
}

}  // namespace ralph
