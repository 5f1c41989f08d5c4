#pragma once

#include <fmt/core.h>

#include <ralph/plugin.hpp>

namespace ralph {

template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw Error(fmt::format(message, std::forward<Arguments>(arguments)...));
}

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::string join(const Strings& parts, std::string_view separator);
Strings joined(std::initializer_list<Strings> lists);
bool contains(const Strings& list, std::string_view wanted);

// A final separator ends the last piece; it does not start another.
std::vector<std::string_view> split(std::string_view text, char separator);

// "a, b, c and 4 more".
std::string some_of(const Strings& names, size_t shown = 5);

// "1 task", "2 tasks".
std::string count_of(size_t count, std::string_view noun);

// Where it stops being UTF-8 or has a NUL, or npos.
size_t first_byte_not_text(std::string_view text);

// Valid UTF-8 without escape sequences or control characters, other than newlines and tabs.
std::string printable(std::string_view text);

// Printable, on one line, and at most `limit` bytes before the ellipsis that marks a cut.
std::string one_line(std::string_view text, size_t limit = 200);

// At most `limit` bytes of the start or the end, cut between lines if possible and else between characters.
std::string_view head_of(std::string_view text, size_t limit);
std::string_view tail_of(std::string_view text, size_t limit);

// Letters and digits of any script, in lower case, joined by hyphens. Never empty, and valid in a branch or file name.
std::string slug_of(std::string_view text);

// Eight hexadecimal digits that are the same in every release.
std::string short_hash(std::string_view text);

// As a POSIX shell would need it, for showing a command.
std::string shell_quoted(const Strings& argv);

// " Did you mean `x`?", or nothing if no candidate is close.
std::string suggestion(std::string_view typed, const Strings& candidates);

}  // namespace ralph
