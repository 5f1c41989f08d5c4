#include "system/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>

#include "system/environment.hpp"
#include "system/platform.hpp"
#include "system/text.hpp"
#include "system/trace.hpp"

namespace ralph {
namespace {

std::atomic<int> shared_lock = -1;

// The runner's end first.
std::array<File, 2> socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    fail_with_errno("create a socket");
  }
  return {File(ends[0]), File(ends[1])};
}

// The reading end first. Not a socket, which a program could not open again as /dev/stdout.
std::array<File, 2> output_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    fail_with_errno("create a pipe");
  }
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return {File(ends[0]), File(ends[1])};
}

std::vector<char*> c_strings(Strings& strings) {
  std::vector<char*> pointers;
  for (std::string& text : strings) {
    pointers.push_back(text.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

int milliseconds_until(Instant deadline) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - now()).count();
  return static_cast<int>(std::clamp<int64_t>(left, 0, 3'600'000));
}

// Starts `argv` with `descriptors` as its 0, 1, 2... Those that are negative are left out.
pid_t spawn(Strings argv, Strings environment, const fs::path& folder, const std::vector<int>& descriptors) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const int count = static_cast<int>(descriptors.size());
  std::vector<File> copies;  // Above the numbers that they get, so that none is overwritten before its turn.
  for (int number = 0; number < count; ++number) {
    if (descriptors[number] >= 0) {
      copies.emplace_back(fcntl(descriptors[number], F_DUPFD_CLOEXEC, count));
      posix_spawn_file_actions_adddup2(&actions, copies.back().get(), number);
    }
  }
  if (!folder.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
  pid_t pid = 0;
  const int error =
      posix_spawn(&pid, argv[0].c_str(), &actions, &attributes, c_strings(argv).data(), c_strings(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    errno = error;
    fail_with_errno(fmt::format("start {} through {} in {}", argv[2], argv[0], folder.string()));
  }
  return pid;
}

// Waits for the child, and ends it at the deadline.
Completed outcome_of(Child& child, Instant deadline) {
  pollfd exit{child.exit_descriptor(), POLLIN, 0};
  while (poll(&exit, 1, milliseconds_until(deadline)) <= 0) {
    if (now() >= deadline) {
      child.end();
      return {.status = child.wait(), .timed_out = true};
    }
  }
  return {.status = child.wait()};
}

}  // namespace

ProgramNotFound::ProgramNotFound(const std::string& name)
    : Error(fmt::format("there is no program `{}`{}", name, name.find('/') == std::string::npos ? " on PATH" : "")) {}

Child::Child(const Program& program, std::array<int, 3> standard_streams, IfRunnerDies fate) {
  const std::string name = program.argv.empty() ? "" : program.argv[0];
  const std::optional<fs::path> path = find_program(name, program.folder);
  if (!path) {
    throw ProgramNotFound(name);
  }
  Strings argv{library_folder() / "ralph-keeper", fate == IfRunnerDies::end ? "end" : "finish", *path};
  argv.insert(argv.end(), program.argv.begin(), program.argv.end());
  Strings changes = program.environment;
  if (!program.folder.empty()) {
    changes.push_back("PWD=" + program.folder.string());
  }
  auto [ours, theirs] = socket_pair();
  m_pid = spawn(std::move(argv), environment_with(changes), program.folder,
                {standard_streams[0], standard_streams[1], standard_streams[2], theirs.get(), shared_lock});
  m_lifeline = std::move(ours);
  trace([&] { return fmt::format("{} started: {}", m_pid, one_line(shell_quoted(program.argv), 600)); });
}

Child::~Child() {
  end();
  wait();
}

void Child::share_lock(int descriptor) { shared_lock = descriptor; }

void Child::end() const { send(m_lifeline.get(), "e", 1, MSG_NOSIGNAL | MSG_DONTWAIT); }

int Child::wait() {
  if (!m_status) {
    int status = 0;
    while (waitpid(m_pid, &status, 0) < 0 && errno == EINTR) {
    }
    m_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    trace([&] { return fmt::format("{} exited with {}", m_pid, *m_status); });
  }
  return *m_status;
}

Process::Process(const Program& program, Input input) : m_buffer(1U << 16U) {
  // A file always ends, and cannot fill up as a pipe would.
  auto in = input == Input::given ? std::array{File(), anonymous_file(program.input)} : socket_pair();
  auto out = output_pipe();
  auto err = output_pipe();
  m_child.emplace(program, std::array{in[1].get(), out[1].get(), err[1].get()}, Child::IfRunnerDies::end);
  m_input = std::move(in[0]);
  m_outputs = {std::move(out[0]), std::move(err[0])};
}

std::optional<Process::Chunk> Process::read(Instant deadline) {
  while (!m_finished) {
    std::array<pollfd, 4> watched{{{m_outputs[0].get(), POLLIN, 0},
                                   {m_outputs[1].get(), POLLIN, 0},
                                   {m_child->exit_descriptor(), POLLIN, 0},
                                   {m_unsent.empty() ? -1 : m_input.get(), POLLOUT, 0}}};
    poll(watched.data(), watched.size(), milliseconds_until(deadline));
    if (watched[3].revents != 0) {
      send();
    }
    for (const size_t stream : {1, 0}) {
      if (const std::optional<Chunk> chunk = watched[stream].revents != 0 ? receive(stream) : std::nullopt) {
        return chunk;
      }
    }
    // One more round after the exit was seen, for what was written just before it.
    m_finished = std::exchange(m_exited, watched[2].revents != 0);
    if (!m_exited && now() >= deadline) {
      break;
    }
  }
  return std::nullopt;
}

void Process::send() {
  const ssize_t count = ::send(m_input.get(), m_unsent.data(), m_unsent.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  if (count >= 0 || errno != EAGAIN) {
    m_unsent.erase(0, count < 0 ? m_unsent.size() : static_cast<size_t>(count));
  }
}

std::optional<Process::Chunk> Process::receive(size_t stream) {
  const ssize_t count = ::read(m_outputs[stream].get(), m_buffer.data(), m_buffer.size());
  if (count > 0) {
    return Chunk{{m_buffer.data(), static_cast<size_t>(count)}, stream == 1};
  }
  if (count == 0) {
    m_outputs[stream] = File();
  }
  return std::nullopt;
}

Completed run_to_end(const Program& program, Seconds timeout, const std::stop_token& stop) {
  // Files, because a pipe would kill the program with SIGPIPE once the runner is dead.
  const File output = anonymous_file();
  const File errors = anonymous_file();
  Child child(program, {anonymous_file(program.input).get(), output.get(), errors.get()}, Child::IfRunnerDies::finish);
  const std::stop_callback end_on_stop(stop, [&] { child.end(); });
  Completed completed = outcome_of(child, deadline_after(timeout));
  completed.output = output.read();
  completed.errors = errors.read();
  return completed;
}

Completed run_logged(const Program& program, const fs::path& log, Seconds timeout, const std::stop_token& stop) {
  constexpr size_t k_kept = 16'000;
  const File file = File::append_to(log);
  Process process(program);
  const std::stop_callback end_on_stop(stop, [&] { process.end(); });
  Completed completed;
  for (Instant deadline = deadline_after(timeout); !process.finished();) {
    if (const std::optional<Process::Chunk> chunk = process.read(deadline)) {
      file.write(chunk->bytes);
      completed.output = tail_of(completed.output.append(chunk->bytes), k_kept);
    }
    if (!process.finished() && now() >= deadline) {
      completed.timed_out = true;
      deadline = k_never;
      process.end();
    }
  }
  completed.status = process.wait();
  return completed;
}

}  // namespace ralph
