// Runs the built engine libraries, through the host's loader, against what the real agents printed.
#pragma once

#include <gmock/gmock.h>

#include "../../support/fake_session.hpp"

namespace ralph {

void PrintTo(const Usage& usage, std::ostream* out);

namespace test {

void PrintTo(const ToolCall& call, std::ostream* out);

using Kind = Outcome::Kind;

// The last message of every good recording.
constexpr std::string_view k_recorded_answer = "Done. <promise>COMPLETE</promise>";

std::string recorded_file(const std::string& name);

// "claude/success" is recordings/claude/success.stdout, with .stderr if there is one.
FakeProcess recording(const std::string& name, int status = 0);

Request request_for(const std::string& program, Strings arguments = {});

Outcome run_engine(const std::string& engine, const Request& request, FakeSession& session,
                   const Settings& settings = {});

struct Replay {
  Replay(const std::string& engine, FakeProcess process);

  FakeSession session;
  Outcome outcome;
};

// What the engine would start.
Command command_of(const std::string& engine, const Request& request, const Settings& settings = {});

// Its arguments, joined by spaces.
std::string arguments_of(const std::string& engine, const Request& request);

// The word after an option.
std::string value_of(const Command& command, const std::string& option);

class ScopedVariable {
public:
  ScopedVariable(std::string name, const std::string& value);
  ScopedVariable(const ScopedVariable&) = delete;
  ~ScopedVariable();

private:
  std::string m_name;
  std::optional<std::string> m_before;
};

}  // namespace test
}  // namespace ralph
