// How a commit message names its task.
#pragma once

#include "system/repository.hpp"

namespace ralph {

// The trailer of a commit that lands a task, of one that holds unfinished work, and of one that reverts a task.
constexpr std::string_view k_task_trailer = "Ralph-Task";
constexpr std::string_view k_work_trailer = "Ralph-Work";
constexpr std::string_view k_undo_trailer = "Ralph-Undo";

std::string trailer(std::string_view name, const std::string& task);
bool has_trailer(std::string_view message, std::string_view name, const std::string& task);
std::string unfinished_message(const std::string& task);
std::string undo_message(const Commit& undone, const std::string& task);

}  // namespace ralph
