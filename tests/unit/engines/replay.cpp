#include "replay.hpp"

#include <fstream>
#include <sstream>

#include "host/plugins.hpp"

namespace ralph {

void PrintTo(const Usage& usage, std::ostream* out) {
  *out << usage.model << ": " << usage.input << " in, " << usage.cache_read << " read, " << usage.cache_write
       << " written, " << usage.output << " out, $" << usage.cost_usd.value_or(-1);
}

namespace test {
namespace {

std::unique_ptr<Engine> load(Plugins& plugins, const std::string& engine, const Settings& settings) {
  for (const Setting& setting : settings.entries) {
    plugins.add_setting(engine, setting);
  }
  return plugins.engine(engine);
}

Plugins built_plugins() {
  return Plugins({RALPH_BUILD_DIR "/lib/ralph/plugins"}, [](std::string_view warning) { ADD_FAILURE() << warning; });
}

}  // namespace

void PrintTo(const ToolCall& call, std::ostream* out) {
  *out << static_cast<int>(call.kind) << " " << call.name << " " << call.subject;
}

std::string recorded_file(const std::string& name) {
  std::ostringstream content;
  content << std::ifstream(RALPH_SOURCE_DIR "/tests/unit/engines/recordings/" + name).rdbuf();
  return content.str();
}

FakeProcess recording(const std::string& name, int status) {
  FakeProcess process{recorded_file(name + ".stdout"), recorded_file(name + ".stderr"), status};
  EXPECT_NE(process.output + process.errors, "") << "there is no recording " << name;
  return process;
}

Request request_for(const std::string& program, Strings arguments) {
  return {.prompt = "Do it.\n",
          .prompt_file = "/state/prompt.md",
          .folder = "/repo",
          .role = "implement",
          .program = "/bin/" + program,
          .arguments = std::move(arguments)};
}

Outcome run_engine(const std::string& engine, const Request& request, FakeSession& session, const Settings& settings) {
  Plugins plugins = built_plugins();
  return load(plugins, engine, settings)->run(request, session);
}

Replay::Replay(const std::string& engine, FakeProcess process) {
  // Shared, because a library is probed in a child process and there are many thousands of replays.
  static Plugins plugins = built_plugins();
  session.processes = {std::move(process)};
  outcome = plugins.engine(engine)->run(request_for(engine), session);
}

Command command_of(const std::string& engine, const Request& request, const Settings& settings) {
  FakeSession session;
  const Outcome outcome = run_engine(engine, request, session, settings);
  if (session.commands.empty()) {
    throw Error("nothing was started: " + outcome.message);
  }
  return session.commands.front();
}

std::string arguments_of(const std::string& engine, const Request& request) {
  const Command command = command_of(engine, request);
  std::string joined;
  for (const std::string& word : std::span(command.argv).subspan(1)) {
    joined.append(joined.empty() ? "" : " ").append(word);
  }
  return joined;
}

std::string value_of(const Command& command, const std::string& option) {
  const auto found = std::find(command.argv.begin(), command.argv.end() - 1, option);
  return found == command.argv.end() - 1 ? "" : *(found + 1);
}

ScopedVariable::ScopedVariable(std::string name, const std::string& value) : m_name(std::move(name)) {
  if (const char* before = std::getenv(m_name.c_str())) {
    m_before = before;
  }
  setenv(m_name.c_str(), value.c_str(), 1);
}

ScopedVariable::~ScopedVariable() {
  if (m_before) {
    setenv(m_name.c_str(), m_before->c_str(), 1);
  } else {
    unsetenv(m_name.c_str());
  }
}

}  // namespace test
}  // namespace ralph
