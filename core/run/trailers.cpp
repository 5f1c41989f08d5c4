#include "run/trailers.hpp"

#include <algorithm>

#include "system/text.hpp"

namespace ralph {

std::string trailer(std::string_view name, const std::string& task) {
  return fmt::format("{}: {}", name, one_line(task, 2000));
}

bool has_trailer(std::string_view message, std::string_view name, const std::string& task) {
  return std::ranges::count(split(message, '\n'), trailer(name, task)) > 0;
}

std::string unfinished_message(const std::string& task) {
  return fmt::format("Unfinished work on {}\n\n{}\n", one_line(task), trailer(k_work_trailer, task));
}

std::string undo_message(const Commit& undone, const std::string& task) {
  return fmt::format("Revert \"{}\"\n\nThis reverts commit {}.\n\n{}\n",
                     undone.message.substr(0, undone.message.find('\n')), undone.id, trailer(k_undo_trailer, task));
}

}  // namespace ralph
