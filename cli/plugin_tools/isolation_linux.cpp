#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <bit>
#include <cerrno>
#include <csignal>
#include <cstddef>

#include "cli/plugin_tools/isolation.hpp"
#include "system/files.hpp"

namespace ralph {
namespace {

// A seccomp program. The first rule that matches decides, and a call that none matches is allowed.
class CallFilter {
public:
  static constexpr uint32_t refusal(uint32_t error) { return SECCOMP_RET_ERRNO | error; }

  void on(uint32_t call, uint32_t action) {
    load(offsetof(seccomp_data, nr));
    skip_unless(BPF_JEQ, call, 1);
    answer(action);
  }

  // Only if an argument passes a test: BPF_JEQ, or BPF_JSET for any of the bits.
  void on(uint32_t call, size_t argument, uint16_t test, uint32_t value, uint32_t action) {
    constexpr size_t k_low_half = std::endian::native == std::endian::little ? 0 : 4;
    load(offsetof(seccomp_data, nr));
    skip_unless(BPF_JEQ, call, 3);
    load(offsetof(seccomp_data, args) + argument * sizeof(uint64_t) + k_low_half);
    skip_unless(test, value, 1);
    answer(action);
  }

  void install() {
    answer(SECCOMP_RET_ALLOW);
    const sock_fprog program{static_cast<uint16_t>(m_steps.size()), m_steps.data()};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
      fail_with_errno("isolate the plugin with seccomp");
    }
  }

private:
  void load(size_t offset) { m_steps.push_back({BPF_LD | BPF_W | BPF_ABS, 0, 0, static_cast<uint32_t>(offset)}); }
  void answer(uint32_t action) { m_steps.push_back({BPF_RET | BPF_K, 0, 0, action}); }

  void skip_unless(uint16_t test, uint32_t value, uint8_t steps) {
    m_steps.push_back({static_cast<uint16_t>(BPF_JMP | test), 0, steps, value});
  }

  std::vector<sock_filter> m_steps;
};

void forbid_processes(CallFilter& filter, uint32_t action) {
  // A filter cannot read the flags of clone3. The C library then uses clone, where threads can be told from processes.
  filter.on(SYS_clone3, CallFilter::refusal(ENOSYS));
  filter.on(SYS_clone, 0, BPF_JSET, CLONE_THREAD, SECCOMP_RET_ALLOW);
  for (const uint32_t call : {SYS_clone, SYS_execve, SYS_execveat}) {
    filter.on(call, action);
  }
#ifdef SYS_fork
  filter.on(SYS_fork, action);
  filter.on(SYS_vfork, action);
#endif
}

void forbid_writing(CallFilter& filter) {
  constexpr uint32_t k_writing = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC;
  filter.on(SYS_openat, 2, BPF_JSET, k_writing, CallFilter::refusal(EROFS));
#ifdef SYS_open
  filter.on(SYS_open, 1, BPF_JSET, k_writing, CallFilter::refusal(EROFS));
  filter.on(SYS_creat, CallFilter::refusal(EROFS));
#endif
}

}  // namespace

void restrain_process(const Restraints& restraints) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  CallFilter filter;
  forbid_processes(filter, restraints.must_not_spawn ? SECCOMP_RET_KILL_PROCESS : CallFilter::refusal(EPERM));
  if (restraints.must_not_connect) {
    // Not IPv6: libraries open such a socket merely to learn whether they can.
    filter.on(SYS_socket, 0, BPF_JEQ, AF_INET, SECCOMP_RET_TRAP);
  }
  filter.on(SYS_socket, CallFilter::refusal(EACCES));
  filter.on(SYS_io_uring_setup, CallFilter::refusal(ENOSYS));
  if (!restraints.may_write_files) {
    forbid_writing(filter);
  }
  filter.install();
}

}  // namespace ralph
