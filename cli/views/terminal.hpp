// Plain output. Whatever is printed is first stripped of control sequences, so text from anywhere is safe to pass.
#pragma once

#include <optional>
#include <string>

namespace ralph {

enum class Tone { plain, faint, strong, good, warning, bad, cyan, magenta, blue };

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

// Whether a person is there to answer.
bool is_interactive();

// Nothing at the end of the input.
std::optional<std::string> ask(std::string_view question);
bool confirm(std::string_view question);

// Padded with spaces, or cut with an ellipsis, to that many columns.
std::string fit(std::string_view text, size_t columns);
size_t columns_of(std::string_view text);

}  // namespace ralph
