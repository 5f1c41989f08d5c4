#pragma once

#include <gmock/gmock.h>

#include "../../support/fake_session.hpp"
#include "system/process.hpp"

namespace ralph::ollama {

inline std::string recording(const std::string& name) {
  return File::open(RALPH_SOURCE_DIR "/tests/unit/ollama/recordings/" + name + ".ndjson", 0).read();
}

// A scratch folder that holds a workspace, and a session whose processes are real and have a bare environment.
class InWorkspace : public testing::Test {
protected:
  InWorkspace() {
    fs::create_directories(m_workspace);
    m_session.processes.resize(10);
    m_session.on_start = [this](test::FakeProcess& process) {
      const Completed completed = run_there(process.command.argv);
      process.output = completed.output;
      process.errors = completed.errors;
      process.status = completed.status;
    };
  }

  ~InWorkspace() override { fs::remove_all(m_outside); }

  Completed run_there(Strings argv) const {
    argv.insert(argv.begin(), {"env", "-i", "PATH=/usr/bin:/bin", "HOME=" + m_outside.string()});
    return run_to_end({.argv = argv, .folder = m_workspace}, Seconds(60));
  }

  fs::path m_outside = fs::path(testing::TempDir()) / ("ralph-ollama-" + std::to_string(getpid()));
  fs::path m_workspace = m_outside / "work";
  test::FakeSession m_session;
};

}  // namespace ralph::ollama
