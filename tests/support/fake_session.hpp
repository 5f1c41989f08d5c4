// A host for engines that starts nothing: its processes are scripts, and it records what the engine reports.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <ralph/engine.hpp>

namespace ralph::test {

struct FakeProcess {
  std::string output{};  // Either may grow while the engine reads.
  std::string errors{};
  int status = 0;

  // What the engine did.
  Command command{};
  std::string written{};
  bool ended = false;
};

struct ToolCall {
  ToolKind kind;
  std::string name;
  std::string subject;

  bool operator==(const ToolCall&) const = default;
};

class FakeSession final : public Session {
public:
  // Each `start` takes the next of these. With none left it throws, as in a dry run, but still notes the command.
  std::deque<FakeProcess> processes;
  std::function<void(FakeProcess&)> on_start;
  std::function<void(FakeProcess&, std::string_view bytes)> on_write;
  bool is_stopping = false;

  std::vector<Command> commands;
  Strings texts;  // Without the empty ones.
  std::vector<ToolCall> tools;
  std::vector<std::vector<Usage>> usage_reports;
  std::vector<bool> conclusions;

  std::vector<Usage> totals() const { return usage_reports.empty() ? std::vector<Usage>() : usage_reports.back(); }

  ralph_process* start(const Command& command) override {
    commands.push_back(command);
    if (m_running.size() == processes.size()) {
      throw Error("no process is scripted");
    }
    FakeProcess& process = processes[m_running.size()];
    process.command = command;
    if (on_start) {
      on_start(process);
    }
    return reinterpret_cast<ralph_process*>(&m_running.emplace_back(Running{&process}));
  }

  // All of standard error comes first.
  std::optional<Line> read_line(ralph_process* handle) override {
    Running& running = running_for(handle);
    const bool from_stderr = running.errors_read < running.process->errors.size();
    const std::string& stream = from_stderr ? running.process->errors : running.process->output;
    size_t& position = from_stderr ? running.errors_read : running.output_read;
    if (position >= stream.size()) {
      return std::nullopt;
    }
    const size_t line_end = std::min(stream.find('\n', position), stream.size());
    running.line.assign(stream, position, line_end - position);
    position = std::min(line_end + 1, stream.size());
    return Line{running.line, from_stderr};
  }

  void write(ralph_process* handle, std::string_view bytes) override {
    FakeProcess& process = *running_for(handle).process;
    process.written += bytes;
    if (on_write) {
      on_write(process, bytes);
    }
  }

  int end(ralph_process* handle) override {
    FakeProcess& process = *running_for(handle).process;
    process.ended = true;
    return process.status;
  }

  bool stopping() override { return is_stopping; }

  void text(std::string_view said) override {
    if (!said.empty()) {
      texts.emplace_back(said);
    }
  }

  void tool(ToolKind kind, std::string_view name, std::string_view subject) override {
    tools.push_back({kind, std::string(name), std::string(subject)});
  }

  void usage(const std::vector<Usage>& reported) override { usage_reports.push_back(reported); }
  void concluded(bool is_concluded) override { conclusions.push_back(is_concluded); }

private:
  struct Running {
    FakeProcess* process;
    size_t output_read = 0;
    size_t errors_read = 0;
    std::string line{};
  };

  static Running& running_for(ralph_process* handle) { return *reinterpret_cast<Running*>(handle); }

  std::deque<Running> m_running;
};

}  // namespace ralph::test
