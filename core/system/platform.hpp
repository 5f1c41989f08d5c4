// What is done in a way that only Linux has. The keeper and the sandbox are the other two such places.
#pragma once

#include "system/files.hpp"

namespace ralph {

fs::path own_executable();

// A file without a name that holds `content`, open at its start.
File anonymous_file(std::string_view content = {});

// Whether a process of that name has its working directory in `folder`.
bool is_running_in(std::string_view program, const fs::path& folder);

}  // namespace ralph
