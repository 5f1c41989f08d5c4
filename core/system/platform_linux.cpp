#include <sys/mman.h>
#include <sys/signalfd.h>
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

File signal_file(const sigset_t& signals) { return File(signalfd(-1, &signals, SFD_CLOEXEC)); }

int take_signal(const File& signal_file) {
  signalfd_siginfo signal{};
  return read(signal_file.get(), &signal, sizeof signal) > 0 ? static_cast<int>(signal.ssi_signo) : 0;
}

bool is_running_in(std::string_view program, const fs::path& folder) {
  return std::ranges::any_of(glob("/proc", "[0-9]*"), [&](const fs::path& process) {
    std::error_code gone;
    return fs::read_symlink(process / "exe", gone).filename() == program
           && is_within(fs::read_symlink(process / "cwd", gone), folder);
  });
}

}  // namespace ralph
