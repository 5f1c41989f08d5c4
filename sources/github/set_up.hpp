// What `ralph init` prepares. Each part leaves alone what is there, and returns lines that say what it did.
#pragma once

#include <filesystem>

#include "repository.hpp"

namespace ralph::github {

std::string create_labels(const Repository& repository);
std::string write_issue_forms(const Repository& repository, const std::filesystem::path& project);

}  // namespace ralph::github
