#pragma once

#include "journal/run_state.hpp"
#include "system/files.hpp"

namespace ralph::dashboard {

// The printable text of the bytes between two offsets of a transcript or a check's output.
struct LogPiece {
  size_t from = 0;
  size_t to = 0;
  std::string text{};
};

// The end of what lies between the offsets: all of it, unless that is long. Empty if the file is gone.
LogPiece read_log(const fs::path& run_folder, const Step& step, size_t from, size_t to);

}  // namespace ralph::dashboard
