// Where work that has not landed is kept.
#pragma once

#include "journal/events.hpp"
#include "system/repository.hpp"

namespace ralph {

// The trailer of a commit that lands a task, of one that holds unfinished work, and of one that reverts a task.
constexpr std::string_view k_task_trailer = "Ralph-Task";
constexpr std::string_view k_work_trailer = "Ralph-Work";
constexpr std::string_view k_undo_trailer = "Ralph-Undo";

std::string trailer(std::string_view name, const std::string& task);
bool has_trailer(std::string_view message, std::string_view name, const std::string& task);
std::string undo_message(const Commit& undone, const std::string& task);

// Signed if the repository signs its commits.
std::string signed_commit(const Repository& repository, const std::string& tree, const Strings& parents,
                          const std::string& message);

// Its reflog lists whatever was about to be discarded.
constexpr const char* k_saved_ref = "refs/ralph/saved";

std::string unfinished_message(const std::string& task);

void save_to_reflog(const Git& git, const std::string& commit, const std::string& why);

// `wanted`, or that with a number if it is taken or clashes with a folder of branches.
std::string unused_branch(const Repository& repository, const std::string& wanted);

// Puts `commit`, if there is one, on a branch named for the hold, in place of the branch that `held` names now.
void shelve(const Repository& repository, TaskHeld& held, const std::string& commit);

// Deletes a branch whose work has been taken up. One that is checked out stays.
void release_branch(const Repository& repository, const std::string& branch);

// All that a branch adds to `target`, people's commits included, as one commit on the work's base.
std::string work_on(const Repository& repository, const std::string& branch, const std::string& target);

// One commit with the tree of `tip` and the parent `base`.
std::string squash(const Git& git, const std::string& base, const std::string& tip, const std::string& message);

}  // namespace ralph
