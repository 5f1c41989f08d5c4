// ralph-keeper end|finish PATH ARGV0 [ARGUMENT]...
//
// Stands between the runner and one program, so that nothing that the program starts can outlive it. As a subreaper
// it inherits daemons too. Descriptor 3 is a socket to the runner: a byte asks it to end the program, and the end of
// the file means that the runner died. Descriptor 4, if open, is a lock that the next run waits for.
//
// In the mode "finish", meant for the runner's own git commands, the program may finish after the runner's death, and
// its daemons (a signing agent, say) are left alone.
#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <vector>

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int k_lifeline = 3;
constexpr int k_lock = 4;
constexpr auto k_grace = 3s;
constexpr auto k_grace_without_runner = 1s;
constexpr auto k_time_to_finish = 120s;

pid_t parent_of(pid_t pid) {
  std::array<char, 512> text{};
  std::snprintf(text.data(), text.size(), "/proc/%d/stat", pid);
  const int file = open(text.data(), O_RDONLY);
  if (file < 0) {
    return 0;
  }
  text.fill(0);
  const ssize_t length = read(file, text.data(), text.size() - 1);
  close(file);
  const char* after_name = length > 0 ? std::strrchr(text.data(), ')') : nullptr;
  return after_name == nullptr ? 0 : std::atoi(after_name + std::strlen(") S "));
}

void signal_descendants(int signal) {
  std::multimap<pid_t, pid_t> children;
  if (DIR* processes = opendir("/proc")) {
    while (const dirent* entry = readdir(processes)) {
      if (const pid_t pid = std::atoi(entry->d_name); pid > 0) {
        children.emplace(parent_of(pid), pid);
      }
    }
    closedir(processes);
  }
  std::vector<pid_t> parents{getpid()};
  while (!parents.empty()) {
    const auto [first, last] = children.equal_range(parents.back());
    parents.pop_back();
    for (auto child = first; child != last; ++child) {
      kill(child->second, signal);
      parents.push_back(child->second);
    }
    children.erase(first, last);
  }
}

class Keeper {
public:
  Keeper(pid_t child, int signals) : m_child(child), m_signals(signals) {}

  // Returns when the program has exited or must be ended.
  void watch(bool may_finish) {
    while (reap() && m_status < 0 && !m_asked_to_end) {
      if (m_runner_died && (!may_finish || Clock::now() > m_died_at + k_time_to_finish)) {
        return;
      }
      wait(m_runner_died ? 1000 : -1);
    }
  }

  void end_everything() {
    if (!reap()) {
      return;
    }
    signal_descendants(SIGTERM);
    signal_descendants(SIGCONT);
    const auto since = Clock::now();
    while (reap() && Clock::now() < since + (m_runner_died ? k_grace_without_runner : k_grace)) {
      wait(50);
    }
    // Bounded, because a process in uninterruptible sleep or of another user never dies.
    for (const auto limit = Clock::now() + k_grace; reap() && Clock::now() < limit; wait(20)) {
      signal_descendants(SIGKILL);
    }
  }

  bool exited() const { return m_status >= 0; }
  int status() const { return exited() ? m_status : 128 + SIGKILL; }

private:
  // Returns whether any descendant is left.
  bool reap() {
    int status = 0;
    pid_t pid = 0;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
      if (pid == m_child) {
        m_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
      }
    }
    return pid == 0;
  }

  void wait(int milliseconds) {
    std::array<pollfd, 2> watched{{{m_signals, POLLIN, 0}, {m_runner_died ? -1 : k_lifeline, POLLIN, 0}}};
    poll(watched.data(), watched.size(), milliseconds);
    signalfd_siginfo signal{};
    if (watched[0].revents != 0 && read(m_signals, &signal, sizeof signal) > 0 && signal.ssi_signo != SIGCHLD) {
      m_asked_to_end = true;
    }
    if (char request = 0; watched[1].revents != 0) {
      (read(k_lifeline, &request, 1) > 0 ? m_asked_to_end : m_runner_died) = true;
      m_died_at = Clock::now();
    }
  }

  pid_t m_child;
  int m_signals;
  int m_status = -1;
  bool m_asked_to_end = false;
  bool m_runner_died = false;
  Clock::time_point m_died_at;
};

[[noreturn]] void become(const char* path, char** argv) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);  // So that a script's `kill 0` spares the keeper.
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  execvp(path, argv);
  dprintf(STDERR_FILENO, "cannot run %s: %s\n", path, std::strerror(errno));
  _exit(127);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 2 && std::strcmp(argv[1], "exit") == 0) {  // As the cheapest program there is to try a sandbox with.
    return 0;
  }
  if (argc < 4 || fcntl(k_lifeline, F_SETFD, FD_CLOEXEC) != 0) {
    std::fputs("ralph-keeper is a part of ralph, and is not meant to be run by hand\n", stderr);
    return 2;
  }
  fcntl(k_lock, F_SETFD, FD_CLOEXEC);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  sigset_t handled;
  sigemptyset(&handled);
  for (const int signal : {SIGCHLD, SIGTERM, SIGINT, SIGHUP}) {
    sigaddset(&handled, signal);
  }
  sigprocmask(SIG_SETMASK, &handled, nullptr);

  const pid_t child = vfork();
  if (child < 0) {
    std::perror("cannot start a process");
    return 126;
  }
  if (child == 0) {
    become(argv[2], argv + 3);
  }
  close(STDIN_FILENO);

  const bool may_finish = std::strcmp(argv[1], "finish") == 0;
  Keeper keeper(child, signalfd(-1, &handled, 0));
  keeper.watch(may_finish);
  if (!may_finish || !keeper.exited()) {
    keeper.end_everything();
  }
  return keeper.status();
}
