// Where work that has not landed is kept.
#pragma once

#include "journal/events.hpp"
#include "system/repository.hpp"

namespace ralph {

// Signed if the repository signs its commits.
std::string signed_commit(const Repository& repository, const std::string& tree, const Strings& parents,
                          const std::string& message);

// Its reflog lists whatever was about to be discarded.
constexpr const char* k_saved_ref = "refs/ralph/saved";

// Each slot works on a branch whose name starts with this.
constexpr std::string_view k_slot_branches = "ralph/attempt/";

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
