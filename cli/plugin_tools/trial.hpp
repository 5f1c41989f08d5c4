// One test of a plugin against its contract. Each runs in a process of its own, which the plugin may wreck.
#pragma once

#include <functional>

#include "cli/plugin_tools/isolation.hpp"
#include "system/text.hpp"

namespace ralph {

struct Trial {
  std::string claim;  // What holds if it passes.
  std::function<void()> body;
  Restraints restraints{};
};

struct Verdict {
  enum class Kind : char { passed, skipped, failed, hung };

  Kind kind = Kind::passed;
  std::string detail{};
};

// `scratch` is the trial's current, home and temporary folder.
Verdict run_trial(const Trial& trial, const std::string& scratch);

// The rest is for a trial's body. It ends the process instead of throwing, so it may be called below a plugin's frames.
[[noreturn]] void end_trial(const Verdict& verdict);

// The message says what the plugin did, and what it should do.
template <class... Arguments>
void demand(bool holds, fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  if (!holds) {
    end_trial({Verdict::Kind::failed, fmt::format(message, std::forward<Arguments>(arguments)...)});
  }
}

// Runs the body on several threads at once.
void on_several_threads(const std::function<void()>& body);

// Lines that are no format's: wrong types, cut JSON, control bytes, broken UTF-8, and great length and depth.
Strings garbage_lines();

// A few dozen starts of the text, of every length if it is short.
Strings truncations_of(const std::string& text);

}  // namespace ralph
