#pragma once

#include <cstdlib>

#include "system/files.hpp"

namespace ralph {

class ScratchFolder {
public:
  ScratchFolder() {
    std::string pattern = fs::temp_directory_path() / "ralph-test-XXXXXX";
    path = mkdtemp(pattern.data());
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder() { fs::remove_all(path); }

  fs::path path;
};

}  // namespace ralph
