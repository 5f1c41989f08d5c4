#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "system/platform.hpp"

namespace ralph {

fs::path own_executable() { return fs::read_symlink("/proc/self/exe"); }

File anonymous_file(std::string_view content) {
  File file(memfd_create("ralph", MFD_CLOEXEC), "a temporary file");
  if (!file) {
    fail_with_errno("create a temporary file");
  }
  file.write(content);
  lseek(file.get(), 0, SEEK_SET);
  return file;
}

bool is_running_in(std::string_view program, const fs::path& folder) {
  return std::ranges::any_of(glob("/proc", "[0-9]*"), [&](const fs::path& process) {
    std::error_code gone;
    return fs::read_symlink(process / "exe", gone).filename() == program
           && is_within(fs::read_symlink(process / "cwd", gone), folder);
  });
}

}  // namespace ralph
