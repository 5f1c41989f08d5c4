#include "run/signals.hpp"

#include <array>

#include "system/text.hpp"

namespace ralph {
namespace {

using Verdict = Signals::Verdict;

struct Signal {
  Verdict verdict;  // None for a note.
  std::string_view text;
};

std::optional<Signal> signal_in(std::string_view line) {
  static constexpr std::array<std::pair<std::string_view, Verdict>, 7> k_openings{
      {{"RALPH: DONE", Verdict::done},
       {"<promise>COMPLETE</promise>", Verdict::done},
       {"RALPH: BLOCKED", Verdict::blocked},
       {"RALPH: ALREADY-DONE", Verdict::already_done},
       {"RALPH: APPROVE", Verdict::approve},
       {"RALPH: REJECT", Verdict::reject},
       {"RALPH: NOTE", Verdict::none}}};
  // Models like to put the line in bold or in code marks.
  const std::string_view marks = line.substr(0, line.find_first_not_of("*`"));
  line = line.substr(marks.size(), line.find_last_not_of(" \t\r") + 1 - marks.size());
  if (line.ends_with(marks)) {
    line.remove_suffix(marks.size());
  }
  for (const auto& [opening, verdict] : k_openings) {
    std::string_view rest = line.starts_with(opening) ? line.substr(opening.size()) : "x";
    if (rest.starts_with(marks)) {
      rest.remove_prefix(marks.size());
    }
    if (rest.empty() || std::string_view(" \t:.,").find(rest[0]) != std::string_view::npos) {
      return Signal{verdict, trim(rest.substr(rest.empty() ? 0 : 1))};
    }
  }
  return std::nullopt;
}

}  // namespace

Signals read_signals(std::string_view message) {
  Signals signals;
  for (const std::string_view line : split(message, '\n')) {
    const std::optional<Signal> signal = signal_in(line);
    if (signal && signal->verdict != Verdict::none) {
      signals.verdict = signal->verdict;
      signals.reason = one_line(signal->text, 2000);
    } else if (signal && !signal->text.empty()) {
      signals.notes.push_back(one_line(signal->text, 1000));
    }
  }
  return signals;
}

std::string without_signal_lines(std::string_view message) {
  std::string rest;
  for (const std::string_view line : split(message, '\n')) {
    rest.append(signal_in(line) ? "" : std::string(line) + "\n");
  }
  return rest;
}

std::string with_signals_quoted(std::string_view text) {
  std::string quoted;
  for (const std::string_view line : split(text, '\n')) {
    quoted.append(signal_in(line) ? "> " : "").append(line).push_back('\n');
  }
  return quoted;
}

}  // namespace ralph
