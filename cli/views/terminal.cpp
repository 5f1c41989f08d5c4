#include "cli/views/terminal.hpp"

#include <unistd.h>
#include <utf8proc.h>

#include <array>
#include <cstdio>

#include "system/environment.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

bool has_colour(int descriptor) {
  return isatty(descriptor) != 0 && environment_value("NO_COLOR").empty() && environment_value("TERM") != "dumb";
}

std::string styled(std::string_view text, Tone tone, bool in_colour) {
  constexpr std::array<std::string_view, 9> k_codes{"", "2", "1", "32", "33", "31", "36", "35", "34"};
  return in_colour && tone != Tone::plain
             ? fmt::format("\033[{}m{}\033[0m", k_codes.at(static_cast<size_t>(tone)), printable(text))
             : printable(text);
}

void print_problem(std::string_view label, Tone tone, std::string_view text) {
  flush_output();
  std::fputs((styled(label, tone, has_colour(STDERR_FILENO)) + printable(trim(text)) + "\n").c_str(), stderr);
}

// The length in bytes of the longest start that fits, and its width.
std::pair<size_t, size_t> fitting_start(std::string_view text, size_t columns) {
  size_t bytes = 0;
  size_t width = 0;
  while (bytes < text.size()) {
    int32_t character = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const uint8_t*>(&text[bytes]),
                                         static_cast<utf8proc_ssize_t>(text.size() - bytes), &character);
    const size_t more = length > 0 ? utf8proc_charwidth(character) : 1;
    if (width + more > columns) {
      break;
    }
    width += more;
    bytes += length > 0 ? static_cast<size_t>(length) : 1;
  }
  return {bytes, width};
}

}  // namespace

void print(std::string_view text, Tone tone) {
  static const bool in_colour = has_colour(STDOUT_FILENO);
  print_raw(styled(text, tone, in_colour));
}

void print_line(std::string_view text, Tone tone) {
  print(text, tone);
  print_raw("\n");
}

void print_warning(std::string_view text) { print_problem("warning: ", Tone::warning, text); }

void print_error(std::string_view text) { print_problem("ralph: ", Tone::bad, text); }

void print_raw(std::string_view bytes) { std::fwrite(bytes.data(), 1, bytes.size(), stdout); }

void flush_output() { std::fflush(stdout); }

bool is_interactive() {
  return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0 && tcgetpgrp(STDIN_FILENO) == getpgrp();
}

std::optional<std::string> ask(std::string_view question) {
  print(question, Tone::strong);
  print(" ");
  flush_output();
  std::array<char, 4096> line{};
  return std::fgets(line.data(), line.size(), stdin) == nullptr ? std::nullopt
                                                                : std::optional(std::string(trim(line.data())));
}

bool confirm(std::string_view question) {
  return contains({"y", "yes"}, lower_case(ask(fmt::format("{} [y/N]", question)).value_or("")));
}

size_t columns_of(std::string_view text) { return fitting_start(text, SIZE_MAX - 2).second; }

std::string fit(std::string_view text, size_t columns) {
  const std::string line = one_line(text, 4 * columns + 4);
  const bool is_cut = columns > 0 && columns_of(line) > columns;
  const auto [bytes, width] = fitting_start(line, columns - (is_cut ? 1 : 0));
  return line.substr(0, bytes) + (is_cut ? "…" : "") + std::string(columns - width - (is_cut ? 1 : 0), ' ');
}

}  // namespace ralph
