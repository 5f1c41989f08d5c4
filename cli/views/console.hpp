#pragma once

#include <condition_variable>
#include <thread>

#include "cli/views/row.hpp"

namespace ralph {

// One that never gets the signals which the run is waiting for.
std::jthread thread_without_signals(std::function<void(const std::stop_token&)> work);

// While it exists, what is printed is written by a thread of its own, so that a reader that stops reading cannot stop
// a run. On a terminal it keeps a footer below the output. The cursor rests above the footer and no mode of the
// terminal stays changed, so a resize cannot misplace it and a kill leaves nothing to restore.
class Console {
public:
  Console();
  Console(const Console&) = delete;

  // Waits until all is written.
  ~Console();

  // No rows remove it. Rows must fit the terminal.
  void show_footer(const Rows& rows);

  // For output that may be left out. Waits for a slow reader, and returns false if it does not read at all.
  bool has_room();

private:
  struct Chunk {
    int descriptor;
    std::string bytes;
  };

  void take(int descriptor, std::string_view bytes);
  void write_until_stopped(const std::stop_token& stop);

  std::mutex m_mutex;
  std::condition_variable_any m_changed;
  std::vector<Chunk> m_unwritten;
  size_t m_unwritten_bytes = 0;
  std::string m_footer;
  bool m_has_news = false;
  bool m_is_stalled = false;
  std::jthread m_thread;
};

}  // namespace ralph
