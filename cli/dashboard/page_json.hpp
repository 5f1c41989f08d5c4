// What the page is sent. cli/files/dashboard/types.d.ts describes it; it is no public interface.
#pragma once

#include "cli/dashboard/history.hpp"
#include "cli/dashboard/log_piece.hpp"
#include "cli/dashboard/task_list.hpp"
#include "cli/views/follower.hpp"

namespace ralph::dashboard {

// What changes with the clock. The page asks for it often, so its cost does not grow with the backlog.
std::string overview_json(const Follower& run, const fs::path& project);

// What changes only with the overview's `version`. The timeline has the last `seconds`, or with 0 the whole run.
std::string board_json(const Follower& run, const History& history, double seconds);
std::string list_json(const Follower& run, const TaskQuery& query);

std::string task_json(const Follower& run, const TaskRecord& task);
std::string log_json(const LogPiece& piece);

}  // namespace ralph::dashboard
