#include "cli/views/asking.hpp"

#include <unistd.h>
#include <array>
#include <cstdio>

#include "cli/views/terminal.hpp"
#include "system/text.hpp"

namespace ralph {

bool is_interactive() { return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0 && is_in_foreground(); }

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

}  // namespace ralph
