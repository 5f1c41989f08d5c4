#include "cli/views/console.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "system/clock.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr size_t k_most_unwritten = 1U << 20U;
constexpr Seconds k_patience_with_reader(2);
constexpr std::string_view k_erase_footer = "\r\033[J";

std::atomic<bool> footer_is_drawn = false;

void erase_footer() {
  if (footer_is_drawn.exchange(false) && is_in_foreground()) {
    write_all(STDOUT_FILENO, k_erase_footer);
  }
}

// For Ctrl-Z and Ctrl-\, after which the shell prints where the footer was.
void erase_footer_and_obey(int number) {
  const int saved_errno = errno;
  erase_footer();
  sigset_t only{};
  sigaddset(&only, number);
  std::signal(number, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  raise(number);
  std::signal(number, erase_footer_and_obey);
  errno = saved_errno;
}

bool arrange_to_erase_footer() {
  for (const int number : {SIGTSTP, SIGQUIT}) {
    if (std::signal(number, erase_footer_and_obey) == SIG_IGN) {
      std::signal(number, SIG_IGN);
    }
  }
  return std::at_quick_exit(erase_footer) == 0;
}

// Lines do not wrap while it is drawn, since a terminal may take some characters to be wider than they are here.
std::string footer_bytes(const Rows& rows) {
  std::string bytes = "\033[?25l\033[?7l\r\033[K";
  for (const Row& row : rows) {
    bytes += "\n" + drawn(row) + "\033[K";
  }
  return bytes + fmt::format("\033[J\033[{}A\r\033[?7h\033[?25h", rows.size());
}

}  // namespace

std::jthread thread_without_signals(std::function<void(const std::stop_token&)> work) {
  sigset_t all{};
  sigset_t previous{};
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &previous);
  std::jthread thread(std::move(work));
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  return thread;
}

Console::Console()
    : m_thread(thread_without_signals([this](const std::stop_token& stop) { write_until_stopped(stop); })) {
  divert_output([this](int descriptor, std::string_view bytes) { take(descriptor, bytes); });
}

Console::~Console() {
  divert_output({});
  show_footer({});
}

void Console::show_footer(const Rows& rows) {
  [[maybe_unused]] static const bool is_arranged = has_screen() && arrange_to_erase_footer();
  const std::lock_guard lock(m_mutex);
  m_footer = rows.empty() ? "" : footer_bytes(rows);
  m_has_news = true;
  m_changed.notify_all();
}

bool Console::has_room() {
  std::unique_lock lock(m_mutex);
  m_is_stalled = !m_changed.wait_for(lock, m_is_stalled ? Seconds(0) : k_patience_with_reader,
                                     [&] { return m_unwritten_bytes < k_most_unwritten; });
  return !m_is_stalled;
}

void Console::take(int descriptor, std::string_view bytes) {
  const std::lock_guard lock(m_mutex);
  if (m_unwritten.empty() || m_unwritten.back().descriptor != descriptor) {
    m_unwritten.push_back({descriptor, {}});
  }
  m_unwritten.back().bytes.append(bytes);
  m_unwritten_bytes += bytes.size();
  m_has_news = true;
  m_changed.notify_all();
}

void Console::write_until_stopped(const std::stop_token& stop) {
  std::unique_lock lock(m_mutex);
  while (m_changed.wait(lock, stop, [&] { return m_has_news; })) {
    const std::vector<Chunk> chunks = std::exchange(m_unwritten, {});
    const std::string footer = m_footer;
    m_unwritten_bytes = 0;
    m_has_news = false;
    m_changed.notify_all();
    lock.unlock();
    if (!chunks.empty() || footer.empty()) {
      erase_footer();
    }
    for (const Chunk& chunk : chunks) {
      write_all(chunk.descriptor, chunk.bytes);
    }
    if (!footer.empty() && is_in_foreground()) {
      footer_is_drawn = true;
      write_all(STDOUT_FILENO, footer);
    }
    lock.lock();
  }
}

}  // namespace ralph
