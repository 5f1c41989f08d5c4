// The C++ wrapper for source.h.
#pragma once

#include "plugin.hpp"
#include "source.h"

namespace ralph {

enum class TaskState : uint32_t {
  open = RALPH_TASK_OPEN,
  started = RALPH_TASK_STARTED,
  done = RALPH_TASK_DONE,
  cancelled = RALPH_TASK_CANCELLED,
  optional = RALPH_TASK_OPTIONAL,
};

struct Task {
  std::string id{};
  std::string title{};
  TaskState state = TaskState::open;
  std::string details{};
  Strings criteria{};
  Strings depends_on{};
  Strings verify{};
  Strings files{};
  std::string engine{};
  std::string model{};
  std::optional<double> priority{};
  std::optional<double> group{};
  double length = 0;
  uint32_t phase = 0;
  uint32_t line = 0;
  bool is_rough = false;

  bool is_open() const { return state == TaskState::open || state == TaskState::started; }
  bool operator==(const Task&) const = default;
};

struct Backlog {
  std::vector<Task> tasks{};
  std::string shape{};
  std::string context{};
  std::string branch{};
  Strings checks{};

  bool operator==(const Backlog&) const = default;
};

struct StateChange {
  std::string id;
  TaskState state = TaskState::done;
  int64_t started_at = 0;
  int64_t finished_at = 0;
  std::string commit{};
  std::string note{};
  std::string pull_request{};
  bool failed = false;
};

struct UsualPath {
  std::string pattern;
  uint32_t rank = 0;
};

struct SourceInfo {
  Strings file_extensions{};
  std::vector<UsualPath> usual_paths{};
};

// A source also has `static SourceInfo source_info()`. Both calls throw Error, with the line if there is one.
class Source {
public:
  virtual ~Source() = default;

  virtual Backlog list(std::string_view document) = 0;

  // Returns the new document.
  virtual std::string record(std::string_view document, const StateChange& change) = 0;

  template <class Plugin>
  static ralph_plugin entry() {
    static const SourceInfo info = Plugin::source_info();
    static const abi::Texts extensions(info.file_extensions);
    static const std::vector<ralph_usual_path> paths = [] {
      std::vector<ralph_usual_path> lent;
      for (const UsualPath& path : info.usual_paths) {
        lent.push_back({abi::text(path.pattern), path.rank});
      }
      return lent;
    }();
    static const ralph_source functions{sizeof(ralph_source), extensions.get(),   paths.data(),
                                        paths.size(),         &call_list<Plugin>, &call_record<Plugin>};
    return abi::describe<Plugin>(RALPH_KIND_SOURCE, &functions);
  }

private:
  static void send(const Task& task, const ralph_listing& listing) {
    const abi::Texts criteria(task.criteria);
    const abi::Texts depends_on(task.depends_on);
    const abi::Texts verify(task.verify);
    const abi::Texts files(task.files);
    const ralph_task lent{.size = sizeof(ralph_task),
                          .state = static_cast<uint32_t>(task.state),
                          .id = abi::text(task.id),
                          .title = abi::text(task.title),
                          .details = abi::text(task.details),
                          .criteria = criteria.get(),
                          .depends_on = depends_on.get(),
                          .verify = verify.get(),
                          .files = files.get(),
                          .engine = abi::text(task.engine),
                          .model = abi::text(task.model),
                          .has_priority = task.priority.has_value(),
                          .has_group = task.group.has_value(),
                          .priority = task.priority.value_or(0),
                          .group = task.group.value_or(0),
                          .length = task.length,
                          .phase = task.phase,
                          .line = task.line,
                          .is_rough = task.is_rough};
    listing.task(listing.context, &lent);
  }

  template <class Plugin>
  static bool call_list(void* instance, ralph_text document, const ralph_listing* listing,
                        const ralph_error* error) noexcept {
    return abi::guarded(error, [&] {
      const Backlog backlog = static_cast<Plugin*>(instance)->list(abi::view(document));
      const abi::Texts checks(backlog.checks);
      const ralph_backlog lent{sizeof(ralph_backlog), abi::text(backlog.shape), abi::text(backlog.context),
                               abi::text(backlog.branch), checks.get()};
      listing->backlog(listing->context, &lent);
      for (const Task& task : backlog.tasks) {
        send(task, *listing);
      }
    });
  }

  template <class Plugin>
  static bool call_record(void* instance, ralph_text document, const ralph_state_change* change,
                          const ralph_output* output, const ralph_error* error) noexcept {
    return abi::guarded(error, [&] {
      const std::string changed = static_cast<Plugin*>(instance)->record(
          abi::view(document),
          {abi::copy(change->id), static_cast<TaskState>(change->state), change->started_at, change->finished_at,
           abi::copy(change->commit), abi::copy(change->note), abi::copy(change->pull_request), change->failed});
      output->write(output->context, abi::text(changed));
    });
  }
};

}  // namespace ralph
