#pragma once

#include <map>
#include <string_view>

#include "system/files.hpp"

namespace ralph {

// The files of cli/files, by their relative paths.
const std::map<std::string_view, std::string_view>& built_in_files();

// Writes those below `prefix` into a folder. Files that exist are left alone. Returns the new ones.
Strings write_built_in_files(std::string_view prefix, const fs::path& folder);

}  // namespace ralph
