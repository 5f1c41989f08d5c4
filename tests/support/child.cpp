#include "child.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

namespace ralph::e2e {
namespace {

using namespace std::chrono_literals;

constexpr auto k_patience = 90s;

std::vector<char*> c_strings(const Lines& strings) {
  std::vector<char*> pointers;
  for (const std::string& text : strings) {
    pointers.push_back(const_cast<char*>(text.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

// The first terminal that a new session opens becomes its controlling one.
[[noreturn]] void become(const Lines& argv, const Lines& environment, const fs::path& folder, const Lines& streams) {
  setsid();
  for (int descriptor = 0; descriptor < 3; ++descriptor) {
    const int file = open(streams[descriptor].c_str(), O_RDWR | O_CREAT | O_APPEND, 0600);
    dup2(file, descriptor);
  }
  closefrom(3);
  for (const int number : {SIGINT, SIGQUIT, SIGHUP, SIGTERM, SIGPIPE}) {
    std::signal(number, SIG_DFL);
  }
  if (chdir(folder.c_str()) == 0) {
    execve(argv[0].c_str(), c_strings(argv).data(), c_strings(environment).data());
  }
  std::perror(argv[0].c_str());
  _exit(127);
}

}  // namespace

std::string contents_of(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

size_t count_of(const std::string& text, const std::string& piece) {
  size_t count = 0;
  for (size_t at = text.find(piece); at != std::string::npos; at = text.find(piece, at + piece.size())) {
    ++count;
  }
  return count;
}

bool comes_true(const std::function<bool()>& condition, std::chrono::seconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  for (auto pause = 500us; !condition(); pause = std::min<std::chrono::microseconds>(pause * 3 / 2, 20ms)) {
    if (std::chrono::steady_clock::now() > deadline) {
      return false;
    }
    std::this_thread::sleep_for(pause);
  }
  return true;
}

void wait_until(const std::string& what, const std::function<bool()>& condition) {
  if (!comes_true(condition, k_patience)) {
    throw std::runtime_error("gave up waiting for " + what);
  }
}

testing::AssertionResult exits(const Result& result, int status, const Lines& pieces) {
  std::string problems = result.status == status ? "" : "the exit status is " + std::to_string(result.status) + "; ";
  for (const std::string& piece : pieces) {
    problems += count_of(result.text(), piece) > 0 ? "" : "`" + piece + "` is missing; ";
  }
  return testing::AssertionResult(problems.empty()) << problems << "it printed:\n" << result.text();
}

Child::Child(const Lines& argv, const Lines& environment, const fs::path& folder, fs::path capture, Streams streams)
    : m_capture(std::move(capture)) {
  Lines files{"/dev/null", m_capture.string() + ".out", m_capture.string() + ".err"};
  if (streams == Streams::terminal) {
    m_terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    const winsize size{.ws_row = 40, .ws_col = 120};
    if (m_terminal < 0 || unlockpt(m_terminal) != 0 || ioctl(m_terminal, TIOCSWINSZ, &size) != 0) {
      throw std::runtime_error("cannot open a terminal");
    }
    files.assign(3, ptsname(m_terminal));
  }
  m_pid = fork();
  if (m_pid < 0) {
    throw std::runtime_error("cannot start " + argv[0]);
  }
  if (m_pid == 0) {
    become(argv, environment, folder, files);
  }
}

Child::~Child() {
  if (is_running()) {
    kill(m_pid, SIGKILL);
    waitpid(m_pid, nullptr, 0);
  }
  hang_up();
}

bool Child::is_running() {
  if (int status = 0; m_status < 0 && waitpid(m_pid, &status, WNOHANG) == m_pid) {
    m_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  read_terminal();
  return m_status < 0;
}

void Child::signal(int number) {
  if (is_running()) {
    kill(m_pid, number);
  }
}

void Child::read_terminal() {
  std::array<char, 4096> buffer{};
  for (ssize_t length = 0; m_terminal >= 0 && (length = ::read(m_terminal, buffer.data(), buffer.size())) > 0;) {
    m_screen.append(buffer.data(), length);
  }
}

std::string Child::printed() {
  read_terminal();
  return m_screen + contents_of(m_capture.string() + ".out") + contents_of(m_capture.string() + ".err");
}

void Child::wait_for(const std::string& text, size_t times) {
  comes_true([&] { return !is_running() || count_of(printed(), text) >= times; }, k_patience);
  if (count_of(printed(), text) < times) {
    throw std::runtime_error("gave up waiting for `" + text + "` in:\n" + printed());
  }
}

void Child::type(const std::string& keys) const {
  EXPECT_EQ(::write(m_terminal, keys.data(), keys.size()), static_cast<ssize_t>(keys.size()));
}

void Child::hang_up() {
  if (m_terminal >= 0) {
    close(std::exchange(m_terminal, -1));
  }
}

Result Child::finish() {
  if (!comes_true([&] { return !is_running(); }, k_patience)) {
    throw std::runtime_error("the program does not end. It printed:\n" + printed());
  }
  Result result{m_status, m_screen + contents_of(m_capture.string() + ".out"),
                contents_of(m_capture.string() + ".err")};
  // Beside AddressSanitizer, GCC's UndefinedBehaviorSanitizer ignores `log_path`.
  EXPECT_THAT(result.text(), Not(HasSubstr(": runtime error: ")));
  return result;
}

}  // namespace ralph::e2e
