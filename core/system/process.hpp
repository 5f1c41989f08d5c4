// Every process runs under a keeper (core/keeper), in a session of its own without a terminal.
#pragma once

#include <array>

#include "system/clock.hpp"
#include "system/files.hpp"

namespace ralph {

struct Program {
  Strings argv;
  fs::path folder{};
  Strings environment{};  // Changes, as for environment_with.
  std::string_view input{};
};

class ProgramNotFound : public Error {
public:
  explicit ProgramNotFound(const std::string& name);
};

// The keeper of one program.
class Child {
public:
  enum class IfRunnerDies { end, finish };

  Child(const Program& program, std::array<int, 3> standard_streams, IfRunnerDies fate);
  Child(const Child&) = delete;
  ~Child();

  // Every keeper started from now on keeps this descriptor open until it exits. -1 for none.
  static void share_lock(int descriptor);

  // Becomes readable when the program and all that it started are gone.
  int exit_descriptor() const { return m_lifeline.get(); }

  // Asks for TERM, a grace and KILL. Any thread may call it.
  void end() const;

  // The exit status, or 128 plus the signal.
  int wait();

private:
  File m_lifeline;
  pid_t m_pid = 0;
  std::optional<int> m_status;
};

// A program whose output is streamed.
class Process {
public:
  enum class Input { given, conversation };

  struct Chunk {
    std::string_view bytes;  // Valid until the next read.
    bool from_stderr = false;
  };

  explicit Process(const Program& program, Input input = Input::given);

  // Nothing if the deadline passed, or the process is gone and its output read; finished() tells which.
  std::optional<Chunk> read(Instant deadline);
  bool finished() const { return m_finished; }

  // Queued, and sent during reads.
  void write(std::string_view bytes) { m_unsent.append(bytes); }

  void end() const { m_child->end(); }
  int wait() { return m_child->wait(); }

private:
  void send();
  std::optional<Chunk> receive(size_t stream);

  File m_input;
  std::array<File, 2> m_outputs;
  std::optional<Child> m_child;
  std::string m_unsent;
  std::vector<char> m_buffer;
  bool m_exited = false;
  bool m_finished = false;
};

struct Completed {
  int status = 0;
  bool timed_out = false;
  std::string output{};
  std::string errors{};

  bool ok() const { return status == 0 && !timed_out; }
};

// For short commands of the runner's own. They finish even if the runner dies.
Completed run_to_end(const Program& program, Seconds timeout, const std::stop_token& stop = {});

// For commands of the project's. Both streams go to `log`, and their end is returned as the output.
Completed run_logged(const Program& program, const fs::path& log, Seconds timeout, const std::stop_token& stop);

}  // namespace ralph
