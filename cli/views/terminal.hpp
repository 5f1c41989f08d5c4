// Plain output. Whatever is printed is first stripped of control sequences, so text from anywhere is safe to pass.
#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace ralph {

enum class Tone { plain, faint, strong, good, warning, bad, cyan, magenta, blue, reversed };

// With the codes for its tone if standard output takes them. Reversed text is no colour, and stays under NO_COLOR.
std::string styled(std::string_view text, Tone tone);

// Text with a style. Printing gives it colour only on a terminal, and not under NO_COLOR.
void print(std::string_view text, Tone tone = Tone::plain);
void print_line(std::string_view text = {}, Tone tone = Tone::plain);

// To standard error.
void print_warning(std::string_view text);
void print_error(std::string_view text);

// For JSON, which is written as it is.
void print_raw(std::string_view bytes);

// Output that is printed piece by piece is held back until this.
void flush_output();

// Sends all that is printed to `outlet`, each time that a thread flushes it. An empty one ends that.
void divert_output(std::function<void(int descriptor, std::string_view bytes)> outlet);

// At once, and past any outlet. What cannot be written is dropped. Safe in a signal handler.
void write_all(int descriptor, std::string_view bytes);

// Waits that long, unless nobody reads standard output any more. Returns whether somebody still does.
bool is_still_read(std::chrono::duration<double> wait = {});

// Whether standard output is a terminal on which the cursor can be moved.
bool has_screen();
bool is_in_foreground();

struct Size {
  size_t columns = 80;
  size_t rows = 24;
};

Size terminal_size();

}  // namespace ralph
