#include "cli/views/terminal.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <mutex>

#include "system/environment.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

std::mutex outlet_mutex;
std::function<void(int, std::string_view)> current_outlet;
thread_local std::string unflushed;

bool is_screen(int descriptor) { return isatty(descriptor) != 0 && environment_value("TERM") != "dumb"; }

bool has_colour(int descriptor) { return is_screen(descriptor) && environment_value("NO_COLOR").empty(); }

std::string in_tone(std::string_view text, Tone tone) {
  constexpr std::array<std::string_view, 10> k_codes{"", "2", "1", "32", "33", "31", "36", "35", "34", "7"};
  return tone == Tone::plain || text.empty()
             ? printable(text)
             : fmt::format("\033[{}m{}\033[0m", k_codes.at(static_cast<size_t>(tone)), printable(text));
}

void emit(int descriptor, std::string_view bytes) {
  const std::lock_guard lock(outlet_mutex);
  current_outlet ? current_outlet(descriptor, bytes) : write_all(descriptor, bytes);
}

void print_problem(std::string_view label, Tone tone, std::string_view text) {
  flush_output();
  emit(STDERR_FILENO, in_tone(label, has_colour(STDERR_FILENO) ? tone : Tone::plain) + printable(trim(text)) + "\n");
}

}  // namespace

std::string styled(std::string_view text, Tone tone) {
  static const bool in_colour = has_colour(STDOUT_FILENO);
  return in_tone(text, in_colour || tone == Tone::reversed ? tone : Tone::plain);
}

void print(std::string_view text, Tone tone) { print_raw(styled(text, tone)); }

void print_line(std::string_view text, Tone tone) {
  print(text, tone);
  print_raw("\n");
}

void print_warning(std::string_view text) { print_problem("warning: ", Tone::warning, text); }

void print_error(std::string_view text) { print_problem("ralph: ", Tone::bad, text); }

void print_raw(std::string_view bytes) {
  constexpr size_t k_most_unflushed = 1U << 16U;
  static const bool is_watched = isatty(STDOUT_FILENO) != 0;
  unflushed.append(bytes);
  if (bytes.ends_with('\n') && (is_watched || unflushed.size() > k_most_unflushed)) {
    flush_output();
  }
}

void flush_output() {
  if (!unflushed.empty()) {
    emit(STDOUT_FILENO, unflushed);
    unflushed.clear();
  }
}

void divert_output(std::function<void(int, std::string_view)> outlet) {
  flush_output();
  const std::lock_guard lock(outlet_mutex);
  current_outlet = std::move(outlet);
}

void write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (pollfd room{descriptor, POLLOUT, 0}; written < 0 && errno == EAGAIN) {  // Another program made it non-blocking.
      poll(&room, 1, -1);
    } else if (written < 0 && errno != EINTR) {
      return;
    }
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

bool is_still_read(std::chrono::duration<double> wait) {
  pollfd output{STDOUT_FILENO, 0, 0};
  return poll(&output, 1, static_cast<int>(wait.count() * 1000)) <= 0;
}

bool has_screen() { return is_screen(STDOUT_FILENO); }

bool is_in_foreground() { return tcgetpgrp(STDOUT_FILENO) == getpgrp(); }

Size terminal_size() {
  winsize size{};
  const bool is_known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 && size.ws_row > 0;
  return is_known ? Size{size.ws_col, size.ws_row} : Size();
}

}  // namespace ralph
