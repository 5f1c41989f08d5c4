#include "cli/plugin_tools/trial.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <thread>

#include "system/platform.hpp"

namespace ralph {
namespace {

constexpr int k_trial_seconds = 11;  // A notifier may block for 10.
constexpr rlim_t k_most_bytes_written = 64U << 20U;

// Set in the process of a trial.
const File* verdict_file = nullptr;

std::vector<void (*)(int)> signal_handlers() {
  std::vector<void (*)(int)> handlers;
  for (int number = 1; number <= SIGSYS; ++number) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    handlers.push_back(action.sa_handler);
  }
  return handlers;
}

// A signal handler, so it allocates nothing.
void report_network_use(int /*signal*/) {
  constexpr char k_kind = static_cast<char>(Verdict::Kind::failed);
  constexpr std::string_view k_detail =
      "it tried to use the network. That is not allowed while it is loaded or created, nor once `stopping` is true, "
      "which it is throughout a dry run.";
  const int file = verdict_file->get();
  _exit(write(file, &k_kind, 1) > 0 && write(file, k_detail.data(), k_detail.size()) > 0 ? 0 : 1);
}

void set_trial_surroundings(const std::string& scratch, const File& printed) {
  dup2(File::open("/dev/null", O_RDONLY).get(), STDIN_FILENO);
  dup2(printed.get(), STDOUT_FILENO);
  dup2(printed.get(), STDERR_FILENO);
  fs::current_path(scratch);
  for (const char* name : {"HOME", "TMPDIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"}) {
    setenv(name, scratch.c_str(), 1);
  }
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  const rlimit file_size{k_most_bytes_written, k_most_bytes_written};
  setrlimit(RLIMIT_FSIZE, &file_size);
  std::signal(SIGSYS, report_network_use);
}

[[noreturn]] void conduct_trial(const Trial& trial, const std::string& scratch, const File& printed) noexcept {
  try {
    set_trial_surroundings(scratch, printed);
    restrain_process(trial.restraints);
  } catch (const std::exception& error) {
    end_trial({Verdict::Kind::failed, fmt::format("this could not be tested: {}", error.what())});
  }
  const auto handlers = signal_handlers();
  try {
    trial.body();
  } catch (const std::exception& error) {
    demand(false, "an exception left it: {}. Catch it, and report it through `error` or the outcome.", error.what());
  } catch (...) {
    demand(false, "an exception left it. Catch it, and report it through `error` or the outcome.");
  }
  demand(signal_handlers() == handlers, "it changed how a signal is handled. Signals are the host's.");
  end_trial({});
}

// Nothing is written to the pipe: it closes when the process ends.
bool closes_in_time(const File& pipe) {
  pollfd watched{pipe.get(), POLLIN, 0};
  return poll(&watched, 1, k_trial_seconds * 1000) > 0;
}

std::string explain_death(int status) {
  if (!WIFSIGNALED(status)) {
    return fmt::format("it ended the process, with status {}. Report a failure through `error` or the outcome.",
                       WEXITSTATUS(status));
  }
  if (WTERMSIG(status) == SIGSYS) {
    return "it tried to start a process itself, which would escape the timeouts and the confinement. "
           "Ask the session's `start`, or the host's `run_program`.";
  }
  return fmt::format("it crashed ({}). Check pointers and lengths: a ralph_text need not end in NUL, and may be NULL.",
                     strsignal(WTERMSIG(status)));
}

Verdict judge_trial(const std::string& written, int status, std::string_view printed) {
  const std::string quoted(trim(head_of(printed, 2000)));
  if (written.empty()) {
    return {Verdict::Kind::failed, explain_death(status) + (printed.empty() ? "" : "\nIt printed: " + quoted)};
  }
  const auto kind = static_cast<Verdict::Kind>(written[0]);
  if (kind != Verdict::Kind::failed && !printed.empty()) {
    return {
        Verdict::Kind::failed,
        fmt::format("it printed `{}`, which would corrupt ralph's output. Use the host's `warn`.", one_line(quoted))};
  }
  return {kind, written.substr(1)};
}

}  // namespace

Verdict run_trial(const Trial& trial, const std::string& scratch) {
  const File verdict = anonymous_file();
  const File printed = anonymous_file();
  int ends[2];
  if (pipe(ends) != 0) {
    fail_with_errno("create a pipe");
  }
  const File lifeline(ends[0]);
  File held(ends[1]);
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0) {
    fail_with_errno("start a process");
  }
  if (child == 0) {
    verdict_file = &verdict;
    conduct_trial(trial, scratch, printed);
  }
  held = File();
  const bool ended = closes_in_time(lifeline);
  kill(child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  if (!ended) {
    return {Verdict::Kind::hung,
            fmt::format("it had not returned after {} seconds. Return when the output ends, and while waiting ask "
                        "`stopping` at least once a second.",
                        k_trial_seconds)};
  }
  return judge_trial(verdict.read(), status, printed.read(0, 4096));
}

void end_trial(const Verdict& verdict) {
  static std::mutex first;
  first.lock();
  std::fflush(stdout);
  verdict_file->write(static_cast<char>(verdict.kind) + verdict.detail);
  _exit(0);
}

void on_several_threads(const std::function<void()>& body) {
  std::array<std::jthread, 4> threads;
  for (std::jthread& thread : threads) {
    thread = std::jthread(body);
  }
}

Strings garbage_lines() {
  return {"",
          " ",
          "null",
          "[]",
          "{}",
          "-1e999",
          R"({"type":)",
          R"({"type":7,"id":null,"message":[],"result":{},"usage":"x"})",
          R"({"type":"result","usage":{"input_tokens":-1},"result":null})",
          "%s%s%s%n",
          "\x1b[2J\r\x07",
          "\xff\xfe\xc3",
          std::string("a\0b", 3),
          std::string(100'000, '['),
          std::string(300'000, 'x')};
}

Strings truncations_of(const std::string& text) {
  Strings starts;
  for (size_t length = 1; length < text.size(); length += text.size() / 64 + 1) {
    starts.push_back(text.substr(0, length));
  }
  return starts;
}

}  // namespace ralph
