// Calls a source through its C interface, as the host does.
#pragma once

#include <memory>
#include <ralph/source.hpp>

namespace ralph::testing {

class Reader {
public:
  explicit Reader(const ralph_plugin& plugin)
      : m_functions(static_cast<const ralph_source*>(plugin.functions)),
        m_instance(abi::checked([&](const ralph_error* error) { return plugin.create(nullptr, nullptr, 0, error); }),
                   plugin.destroy) {}

  const ralph_source& functions() const { return *m_functions; }

  Backlog list(std::string_view document) const {
    Backlog backlog;
    const ralph_listing listing{&backlog, &take_backlog, &take_task};
    abi::checked([&](const ralph_error* error) {
      return m_functions->list(m_instance.get(), abi::text(document), &listing, error);
    });
    return backlog;
  }

  std::string record(std::string_view document, std::string_view id, TaskState state = TaskState::done) const {
    const bool done = state == TaskState::done;
    const ralph_state_change change{sizeof(change), static_cast<uint32_t>(state), abi::text(id),
                                    done ? k_started_at : 0, done ? k_finished_at : 0};
    std::string changed;
    const ralph_output output = abi::output_to(changed);
    abi::checked([&](const ralph_error* error) {
      return m_functions->record(m_instance.get(), abi::text(document), &change, &output, error);
    });
    return changed;
  }

  static constexpr int64_t k_started_at = 1767225600;  // 2026-01-01T00:00:00Z
  static constexpr int64_t k_finished_at = k_started_at + 90;

private:
  static void take_backlog(void* context, const ralph_backlog* given) {
    Backlog& backlog = *static_cast<Backlog*>(context);
    backlog.shape = abi::copy(given->shape);
    backlog.context = abi::copy(given->context);
    backlog.branch = abi::copy(given->branch);
    backlog.checks = abi::copy(given->checks);
  }

  static void take_task(void* context, const ralph_task* task) {
    const auto number = [](bool given, double value) { return given ? std::optional(value) : std::nullopt; };
    static_cast<Backlog*>(context)->tasks.push_back(
        {abi::copy(task->id), abi::copy(task->title), static_cast<TaskState>(task->state), abi::copy(task->details),
         abi::copy(task->criteria), abi::copy(task->depends_on), abi::copy(task->verify), abi::copy(task->files),
         abi::copy(task->engine), abi::copy(task->model), number(task->has_priority, task->priority),
         number(task->has_group, task->group), task->length, task->phase, task->line});
  }

  const ralph_source* m_functions;
  std::unique_ptr<void, void (*)(void*)> m_instance;
};

// Recording a state may move lines.
inline Backlog without_lines(Backlog backlog) {
  for (Task& task : backlog.tasks) {
    task.line = 0;
  }
  return backlog;
}

}  // namespace ralph::testing
