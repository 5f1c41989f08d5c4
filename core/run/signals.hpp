// The lines with which an agent ends its last message.
#pragma once

#include <ralph/plugin.hpp>

namespace ralph {

struct Signals {
  enum class Verdict { none, done, blocked, already_done, approve, reject };

  Verdict verdict = Verdict::none;  // The last one given.
  std::string reason{};
  Strings notes{};
};

Signals read_signals(std::string_view message);

std::string without_signal_lines(std::string_view message);

// The same text with every line that would count as a signal quoted, so that an echoed prompt signals nothing.
std::string with_signals_quoted(std::string_view text);

}  // namespace ralph
