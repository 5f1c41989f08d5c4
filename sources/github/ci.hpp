// The CI of a commit, which GitHub shows in three places: workflow runs, check runs and statuses.
#pragma once

#include <ralph/tracker.hpp>

#include "repository.hpp"

namespace ralph::github {

// Throws if the token may read too little to tell, which must never pass for "no CI".
CiReport look_at_ci(const Repository& repository, const std::string& commit);

}  // namespace ralph::github
