#include "host/loaded_engine.hpp"

namespace ralph {
namespace {

struct Bridge {
  Session& session;
  Outcome outcome = Outcome::failed("the engine returned without an outcome");
  std::exception_ptr failure{};
};

// Calls the session for the plugin. After a failure every call returns `fallback`, which leads the plugin to return.
template <class Result, class Call>
Result relay(void* context, Result fallback, Call call) noexcept {
  Bridge& bridge = *static_cast<Bridge*>(context);
  try {
    return bridge.failure ? fallback : call(bridge.session);
  } catch (...) {
    bridge.failure = std::current_exception();
    return fallback;
  }
}

template <class Call>
void relay(void* context, Call call) noexcept {
  relay(context, false, [&](Session& session) {
    call(session);
    return true;
  });
}

ralph_process* start_process(void* context, const ralph_command* command, const ralph_error* error) {
  ralph_process* process = nullptr;
  abi::guarded(error, [&] {
    process = static_cast<Bridge*>(context)->session.start(
        {abi::copy(command->argv), abi::copy(command->environment), abi::copy(command->input), command->conversation});
  });
  return process;
}

bool read_process_line(void* context, ralph_process* process, ralph_line* line) {
  return relay(context, false, [&](Session& session) {
    const std::optional<Line> next = session.read_line(process);
    if (next) {
      *line = {abi::text(next->text), next->from_stderr};
    }
    return next.has_value();
  });
}

void write_to_process(void* context, ralph_process* process, ralph_text bytes) {
  relay(context, [&](Session& session) { session.write(process, abi::view(bytes)); });
}

int32_t end_process(void* context, ralph_process* process) {
  return relay(context, -1, [&](Session& session) { return session.end(process); });
}

bool is_stopping(void* context) {
  return relay(context, true, [](Session& session) { return session.stopping(); });
}

void report_text(void* context, ralph_text text) {
  relay(context, [&](Session& session) { session.text(abi::view(text)); });
}

void report_tool(void* context, uint32_t kind, ralph_text name, ralph_text subject) {
  const ToolKind known = kind <= RALPH_TOOL_DELEGATE ? static_cast<ToolKind>(kind) : ToolKind::other;
  relay(context, [&](Session& session) { session.tool(known, abi::view(name), abi::view(subject)); });
}

void report_usage(void* context, const ralph_usage* records, size_t count) {
  relay(context, [&](Session& session) {
    std::vector<Usage> totals;
    for (const ralph_usage& record : std::span(records, count)) {
      totals.push_back(abi::copy(record));
    }
    session.usage(totals);
  });
}

void report_concluded(void* context, bool concluded) {
  relay(context, [&](Session& session) { session.concluded(concluded); });
}

void report_outcome(void* context, const ralph_outcome* outcome) {
  const uint32_t kind = outcome->kind <= RALPH_OUTCOME_NEEDS_PERSON ? outcome->kind : uint32_t{RALPH_OUTCOME_FAILED};
  static_cast<Bridge*>(context)->outcome = {static_cast<Outcome::Kind>(kind), abi::copy(outcome->message),
                                            abi::copy(outcome->fix), outcome->resets_at};
}

}  // namespace

Outcome LoadedEngine::run(const Request& request, Session& session) const {
  const abi::Texts arguments(request.arguments);
  std::vector<ralph_subagent> subagents;
  for (const Subagent& subagent : request.subagents) {
    subagents.push_back({abi::text(subagent.name), abi::text(subagent.description), abi::text(subagent.prompt)});
  }
  const ralph_request lent{.size = sizeof(ralph_request),
                           .prompt = abi::text(request.prompt),
                           .prompt_file = abi::text(request.prompt_file),
                           .folder = abi::text(request.folder),
                           .role = abi::text(request.role),
                           .model = abi::text(request.model),
                           .program = abi::text(request.program),
                           .arguments = arguments.get(),
                           .budget_usd = request.budget_usd,
                           .subagents = subagents.data(),
                           .subagent_count = subagents.size()};
  Bridge bridge{session};
  const ralph_session calls{.size = sizeof(ralph_session),
                            .context = &bridge,
                            .start = start_process,
                            .read_line = read_process_line,
                            .write = write_to_process,
                            .end = end_process,
                            .stopping = is_stopping,
                            .text = report_text,
                            .tool = report_tool,
                            .usage = report_usage,
                            .concluded = report_concluded,
                            .finish = report_outcome};
  table().run(instance(), &lent, &calls);
  if (bridge.failure) {
    std::rethrow_exception(bridge.failure);
  }
  return bridge.outcome;
}

}  // namespace ralph
