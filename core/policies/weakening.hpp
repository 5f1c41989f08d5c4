// Signs that work may have passed its checks by weakening them.
#pragma once

#include "run/options.hpp"
#include "system/repository.hpp"

namespace ralph {

// One sentence for each. `changes` are those between the two commits.
Strings signs_of_weakening(const Repository& repository, const std::string& base, const std::string& commit,
                           const std::vector<Change>& changes, const std::vector<Check>& checks);

}  // namespace ralph
