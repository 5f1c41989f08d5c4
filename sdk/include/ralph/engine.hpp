// The C++ wrapper for engine.h. An engine for a command-line agent starts from cli_engine.hpp instead.
#pragma once

#include "cost.hpp"
#include "engine.h"
#include "plugin.hpp"

namespace ralph {

struct Subagent {
  std::string name;
  std::string description;
  std::string prompt;
};

struct Request {
  std::string prompt{};
  std::string prompt_file{};
  std::string folder{};
  std::string role{};
  std::string model{};
  std::string program{};
  Strings arguments{};
  double budget_usd = 0;
  std::vector<Subagent> subagents{};
};

struct Command {
  Strings argv{};
  Strings environment{};
  std::string input{};
  bool conversation = false;
};

struct Line {
  std::string_view text;
  bool from_stderr = false;
};

enum class ToolKind : uint32_t {
  other = RALPH_TOOL_OTHER,
  read = RALPH_TOOL_READ,
  edit = RALPH_TOOL_EDIT,
  run = RALPH_TOOL_RUN,
  delegate = RALPH_TOOL_DELEGATE,
};

struct Outcome {
  enum class Kind : uint32_t {
    finished = RALPH_OUTCOME_FINISHED,
    failed = RALPH_OUTCOME_FAILED,
    transient = RALPH_OUTCOME_TRANSIENT,
    limited = RALPH_OUTCOME_LIMITED,
    needs_person = RALPH_OUTCOME_NEEDS_PERSON,
  };

  Kind kind = Kind::failed;
  std::string message{};
  std::string fix{};
  int64_t resets_at = 0;

  static Outcome finished(std::string last_message) { return {Kind::finished, std::move(last_message)}; }
  static Outcome failed(std::string cause) { return {Kind::failed, std::move(cause)}; }
  static Outcome transient(std::string cause) { return {Kind::transient, std::move(cause)}; }
  static Outcome limited(std::string cause, int64_t until = 0) { return {Kind::limited, std::move(cause), {}, until}; }
  static Outcome needs_person(std::string cause, std::string remedy) {
    return {Kind::needs_person, std::move(cause), std::move(remedy)};
  }
};

// ralph_session as an interface, so that a test can stand in for the host.
class Session {
public:
  virtual ~Session() = default;

  // Throws Error if it cannot start.
  virtual ralph_process* start(const Command& command) = 0;
  virtual std::optional<Line> read_line(ralph_process* process) = 0;
  virtual void write(ralph_process* process, std::string_view bytes) = 0;
  virtual int end(ralph_process* process) = 0;
  virtual bool stopping() = 0;
  virtual void text(std::string_view text) = 0;
  virtual void tool(ToolKind kind, std::string_view name, std::string_view subject) = 0;
  virtual void usage(const std::vector<Usage>& totals) = 0;
  virtual void concluded(bool concluded) = 0;
};

struct EngineInfo {
  uint32_t flags = 0;
  Strings programs{};
  std::string install_hint{};
  std::string default_model{};
  Strings state_paths{};
};

namespace abi {

class HostSession final : public Session {
public:
  explicit HostSession(const ralph_session& host) : m_host(host) {}

  ralph_process* start(const Command& command) override {
    const Texts argv(command.argv);
    const Texts environment(command.environment);
    const ralph_command lent{sizeof(ralph_command), argv.get(), environment.get(), abi::text(command.input),
                             command.conversation};
    return checked([&](const ralph_error* error) { return m_host.start(m_host.context, &lent, error); });
  }

  std::optional<Line> read_line(ralph_process* process) override {
    ralph_line line{};
    if (!m_host.read_line(m_host.context, process, &line)) {
      return std::nullopt;
    }
    return Line{view(line.text), line.from_stderr};
  }

  void write(ralph_process* process, std::string_view bytes) override {
    m_host.write(m_host.context, process, abi::text(bytes));
  }

  int end(ralph_process* process) override { return m_host.end(m_host.context, process); }
  bool stopping() override { return m_host.stopping(m_host.context); }
  void text(std::string_view said) override { m_host.text(m_host.context, abi::text(said)); }

  void tool(ToolKind kind, std::string_view name, std::string_view subject) override {
    m_host.tool(m_host.context, static_cast<uint32_t>(kind), abi::text(name), abi::text(subject));
  }

  void usage(const std::vector<Usage>& totals) override {
    std::vector<ralph_usage> lent;
    lent.reserve(totals.size());
    for (const Usage& total : totals) {
      lent.push_back(lend(total));
    }
    m_host.usage(m_host.context, lent.data(), lent.size());
  }

  void concluded(bool is_concluded) override { m_host.concluded(m_host.context, is_concluded); }

  void finish(const Outcome& outcome) const {
    const ralph_outcome lent{sizeof(ralph_outcome), static_cast<uint32_t>(outcome.kind), abi::text(outcome.message),
                             abi::text(outcome.fix), outcome.resets_at};
    m_host.finish(m_host.context, &lent);
  }

private:
  const ralph_session& m_host;
};

inline Request copy(const ralph_request& request) {
  Request copied{copy(request.prompt), copy(request.prompt_file), copy(request.folder),    copy(request.role),
                 copy(request.model),  copy(request.program),     copy(request.arguments), request.budget_usd};
  for (const ralph_subagent& subagent : std::span(request.subagents, request.subagent_count)) {
    copied.subagents.push_back({copy(subagent.name), copy(subagent.description), copy(subagent.prompt)});
  }
  return copied;
}

}  // namespace abi

// An engine also has `static EngineInfo engine_info()`.
class Engine {
public:
  virtual ~Engine() = default;

  // An exception becomes a failed outcome.
  virtual Outcome run(const Request& request, Session& session) const = 0;

  template <class Plugin>
  static ralph_plugin entry() {
    static const EngineInfo info = Plugin::engine_info();
    static const abi::Texts programs(info.programs);
    static const abi::Texts state_paths(info.state_paths);
    static const ralph_engine functions{.size = sizeof(ralph_engine),
                                        .flags = info.flags,
                                        .programs = programs.get(),
                                        .install_hint = abi::text(info.install_hint),
                                        .default_model = abi::text(info.default_model),
                                        .state_paths = state_paths.get(),
                                        .run = &call_run<Plugin>};
    return abi::describe<Plugin>(RALPH_KIND_ENGINE, &functions);
  }

private:
  template <class Plugin>
  static void call_run(void* instance, const ralph_request* request, const ralph_session* host) noexcept {
    abi::HostSession session(*host);
    const ralph_error as_outcome{&session, [](void* context, ralph_text message, uint32_t /*line*/) {
                                   static_cast<abi::HostSession*>(context)->finish(Outcome::failed(abi::copy(message)));
                                 }};
    abi::guarded(&as_outcome,
                 [&] { session.finish(static_cast<const Plugin*>(instance)->run(abi::copy(*request), session)); });
  }
};

}  // namespace ralph
