#pragma once

#include <termios.h>

#include <csignal>

#include "cli/views/row.hpp"
#include "system/clock.hpp"
#include "system/files.hpp"

namespace ralph {

// The whole terminal, taken over for as long as this exists, and given back for a suspension.
class Screen {
public:
  Screen();
  Screen(const Screen&) = delete;
  ~Screen();

  // Writes only the rows that differ from those on the screen.
  void draw(const Rows& rows);
  void forget() { m_drawn.clear(); }

  // Waits that long at most. A key is its character, or one of "up", "down", "left", "right", "page-up", "page-down",
  // "home", "end", "back-tab" and "escape". A signal to end, or a terminal that has gone, is the key "quit".
  Strings read_keys(Seconds limit);

private:
  void take_over();
  void give_back() const;
  Strings on_signal(int number);

  termios m_settings{};
  sigset_t m_previous_mask{};
  File m_signals;
  Strings m_drawn;
};

}  // namespace ralph
