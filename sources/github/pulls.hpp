// Pull requests. Both calls may be repeated.
#pragma once

#include <ralph/tracker.hpp>

#include "repository.hpp"

namespace ralph::github {

// `closes` names the issue that its merge should close, if any. Returns its address.
std::string propose_branch(const Repository& repository, const PullRequest& request, const std::string& closes);

// With no `method`, the first that the repository allows.
void merge_branch(const Repository& repository, const std::string& branch, const std::string& commit,
                  const std::string& method);

}  // namespace ralph::github
