#include "cli/plugin_tools/scripted_session.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <thread>

namespace ralph {
namespace {

constexpr size_t k_most_scripted_starts = 100;

class ScriptedSession {
public:
  explicit ScriptedSession(const AgentScript& script)
      : m_script(script), m_stopping(script.fate == AgentScript::Fate::dry_run) {}

  ralph_session calls() {
    return {.size = sizeof(ralph_session),
            .context = this,
            .start = relay<&ScriptedSession::start>,
            .read_line = relay<&ScriptedSession::read_line>,
            .write = relay<&ScriptedSession::write>,
            .end = relay<&ScriptedSession::end>,
            .stopping = relay<&ScriptedSession::stopping>,
            .text = relay<&ScriptedSession::text>,
            .tool = relay<&ScriptedSession::tool>,
            .usage = relay<&ScriptedSession::usage>,
            .concluded = relay<&ScriptedSession::concluded>,
            .finish = relay<&ScriptedSession::finish>};
  }

  const ScriptedRun& result() const {
    demand(m_finished, "`run` returned without an outcome. Call the session's `finish` on every path.");
    return m_run;
  }

private:
  struct Agent {
    bool is_conversation = false;
    bool has_ended = false;
    std::deque<Loan> lines{};  // Those read so far.
  };

  template <auto Method, class Result, class... Arguments>
  static Result relay(void* context, Arguments... arguments) {
    auto& self = *static_cast<ScriptedSession*>(context);
    demand(std::this_thread::get_id() == self.m_thread,
           "it called the session from another thread. Only the thread of its `run` may.");
    return (self.*Method)(arguments...);
  }

  // Any call about a process ends the life of its last line.
  Agent& agent(ralph_process* process) {
    const auto found = std::ranges::find_if(
        m_agents, [&](Agent& each) { return reinterpret_cast<ralph_process*>(&each) == process && !each.has_ended; });
    demand(found != m_agents.end(),
           "it used a process that is not running. `start` may return NULL, and `end` frees the handle.");
    if (!found->lines.empty()) {
      found->lines.back().take_back();
    }
    return *found;
  }

  ralph_process* start(const ralph_command* lent, const ralph_error* error) {
    const ralph_command& command = received(lent, "ralph_command");
    examine_argv(received(command.argv, "the command's `argv`"));
    received(command.environment, "the command's `environment`");
    received(command.input, "the command's `input`");
    demand(error != nullptr && error->set != nullptr, "it gave `start` no `error`, which is mandatory.");
    demand(++m_run.starts < k_most_scripted_starts,
           "it starts its agent again and again. Return an outcome: retrying is the host's business.");
    if (m_stopping || m_script.fate == AgentScript::Fate::cannot_start) {
      error->set(error->context, abi::text("the program could not be started"), 0);
      return nullptr;
    }
    return reinterpret_cast<ralph_process*>(&m_agents.emplace_back(Agent{command.conversation}));
  }

  bool read_line(ralph_process* process, ralph_line* line) {
    std::deque<Loan>& lines = agent(process).lines;
    const bool is_error = lines.size() >= m_script.output.size();
    const size_t index = lines.size() - (is_error ? m_script.output.size() : 0);
    if (is_error && index == m_script.errors.size()) {
      m_stopping = m_script.fate == AgentScript::Fate::is_stopped;
      return false;
    }
    *line = {lines.emplace_back((is_error ? m_script.errors : m_script.output)[index]).text(), is_error};
    return true;
  }

  void write(ralph_process* process, ralph_text bytes) {
    received(bytes, "what it wrote to its agent");
    demand(agent(process).is_conversation, "it wrote to a process whose command does not have `conversation` set.");
  }

  int32_t end(ralph_process* process) {
    agent(process).has_ended = true;
    return m_script.status;
  }

  bool stopping() { return m_stopping; }
  void text(ralph_text said) { received(said, "its `text`"); }
  void concluded(bool /*concluded*/) {}

  void tool(uint32_t kind, ralph_text name, ralph_text subject) {
    demand(kind <= RALPH_TOOL_DELEGATE, "the kind of a tool call is {}, which is not among RALPH_TOOL_...", kind);
    received(name, "the name of a tool");
    received(subject, "the subject of a tool call");
  }

  void usage(const ralph_usage* records, size_t count) {
    demand(records != nullptr || count == 0, "its usage is NULL, but has a count.");
    Strings models;
    for (const ralph_usage& record : std::span(records, count)) {
      const std::string model = received(record.model, "the model of its usage");
      demand(!contains(models, model), "its usage has two records for `{}`. Give one total for each model.", model);
      demand(std::isfinite(record.cost_usd), "its `cost_usd` is not a number. Make it negative if it is unknown.");
      models.push_back(model);
      m_run.reported_tokens = m_run.reported_tokens || record.input > 0 || record.output > 0;
    }
  }

  void finish(const ralph_outcome* lent) {
    demand(!std::exchange(m_finished, true), "it called `finish` twice. A run has one outcome.");
    const ralph_outcome& outcome = received(lent, "ralph_outcome");
    demand(outcome.kind <= RALPH_OUTCOME_NEEDS_PERSON, "its outcome is {}, which is not among RALPH_OUTCOME_...",
           outcome.kind);
    m_run.outcome = {static_cast<Outcome::Kind>(outcome.kind), received(outcome.message, "its outcome's message"),
                     received(outcome.fix, "its outcome's fix"), outcome.resets_at};
    demand(outcome.kind == RALPH_OUTCOME_FINISHED || outcome.message.length > 0 || m_stopping,
           "it gave up without saying why. Put the cause in the outcome's `message`.");
    demand(outcome.kind != RALPH_OUTCOME_NEEDS_PERSON || outcome.fix.length > 0,
           "it needs a person, but does not say what for. Put that in the outcome's `fix`.");
  }

  const AgentScript& m_script;
  const std::thread::id m_thread = std::this_thread::get_id();
  std::deque<Agent> m_agents;
  ScriptedRun m_run;
  bool m_stopping;
  bool m_finished = false;
};

// Written once for a trial, since its runs may overlap.
struct TrialPrompt {
  TrialPrompt() { replace_file(file, text); }

  std::string text = fmt::format("Print this line:\n{}\n", k_shell_bait);
  std::string folder = fs::current_path();
  std::string file = folder + "/prompt.md";
};

}  // namespace

ScriptedRun run_scripted(const Specimen& engine, const AgentScript& script) {
  static const TrialPrompt prompt;
  const auto& functions = engine.functions<ralph_engine>();
  const Loan text(prompt.text);
  const Loan file(prompt.file);
  const Loan folder(prompt.folder);
  const Loan role("implement");
  const Loan model("some-model");
  const Loan program(functions.programs.count == 0 ? "" : prompt.folder + "/" + abi::copy(functions.programs.items[0]));
  const ralph_request request{.size = sizeof(ralph_request),
                              .prompt = text.text(),
                              .prompt_file = file.text(),
                              .folder = folder.text(),
                              .role = role.text(),
                              .model = model.text(),
                              .program = program.text()};
  ScriptedSession session(script);
  const ralph_session calls = session.calls();
  functions.run(engine.instance(), &request, &calls);
  return session.result();
}

}  // namespace ralph
