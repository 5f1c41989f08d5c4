// Starting a program from a test, and waiting for what it does.
#pragma once

#include <gmock/gmock.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace ralph::e2e {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;
using testing::HasSubstr;
using testing::Not;

std::string contents_of(const fs::path& path);
size_t count_of(const std::string& text, const std::string& piece);

bool comes_true(const std::function<bool()>& condition, std::chrono::seconds limit);

// Fails the test, and leaves it, if the condition has not come true after a long time.
void wait_until(const std::string& what, const std::function<bool()>& condition);

struct Result {
  int status = -1;  // 128 + N after signal N.
  std::string output;
  std::string errors;

  std::string text() const { return output + errors; }
};

// For EXPECT_TRUE: the exit status, and pieces of what was printed on either stream.
testing::AssertionResult exits(const Result& result, int status, const Lines& pieces = {});

// A program that a scenario started, in a session of its own.
class Child {
public:
  enum class Streams { files, terminal };

  Child(const Lines& argv, const Lines& environment, const fs::path& folder, fs::path capture, Streams streams);
  Child(const Child&) = delete;
  ~Child();

  int pid() const { return m_pid; }
  bool is_running();
  void signal(int number);

  // Both streams, so far.
  std::string printed();
  void wait_for(const std::string& text, size_t times = 1);
  void type(const std::string& keys) const;
  void hang_up();

  Result finish();

private:
  void read_terminal();

  fs::path m_capture;
  std::string m_screen;
  int m_terminal = -1;
  int m_pid = -1;
  int m_status = -1;
};

}  // namespace ralph::e2e
