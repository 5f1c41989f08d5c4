// What is done in a way that only Linux has. The keeper and the sandbox are the other two such places.
#pragma once

#include <csignal>

#include "system/files.hpp"

namespace ralph {

fs::path own_executable();

// A file without a name that holds `content`, open at its start.
File anonymous_file(std::string_view content = {});

// Becomes readable when one of the signals, which must be blocked, is pending; and takes it.
File signal_file(const sigset_t& signals);
int take_signal(const File& signal_file);

// Whether a process of that name has its working directory in `folder`.
bool is_running_in(std::string_view program, const fs::path& folder);

}  // namespace ralph
