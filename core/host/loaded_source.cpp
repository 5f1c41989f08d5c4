#include "host/loaded_source.hpp"

#include <cmath>
#include <cstring>

namespace ralph {
namespace {

// The fields that the writer's `size` covers, and zero for the rest.
template <class Struct>
Struct within_size(const Struct* lent) {
  Struct known{};
  std::memcpy(&known, lent, std::min<size_t>(lent->size, sizeof known));
  return known;
}

std::optional<double> number_if(bool given, double value) {
  return given && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

void receive_backlog(void* context, const ralph_backlog* lent) {
  const ralph_backlog given = within_size(lent);
  Backlog& backlog = *static_cast<Backlog*>(context);
  backlog.shape = abi::copy(given.shape);
  backlog.context = abi::copy(given.context);
  backlog.branch = abi::copy(given.branch);
  backlog.checks = abi::copy(given.checks);
}

void receive_task(void* context, const ralph_task* lent) {
  const ralph_task task = within_size(lent);
  static_cast<Backlog*>(context)->tasks.push_back(
      {.id = abi::copy(task.id),
       .title = abi::copy(task.title),
       .state = task.state <= RALPH_TASK_OPTIONAL ? static_cast<TaskState>(task.state) : TaskState::cancelled,
       .details = abi::copy(task.details),
       .criteria = abi::copy(task.criteria),
       .depends_on = abi::copy(task.depends_on),
       .verify = abi::copy(task.verify),
       .files = abi::copy(task.files),
       .engine = abi::copy(task.engine),
       .model = abi::copy(task.model),
       .priority = number_if(task.has_priority, task.priority),
       .group = number_if(task.has_group, task.group),
       .length = number_if(task.length > 0, task.length).value_or(0),
       .phase = task.phase,
       .line = task.line,
       .is_rough = task.is_rough});
}

}  // namespace

Backlog LoadedSource::list(std::string_view document) {
  Backlog backlog;
  const ralph_listing listing{&backlog, receive_backlog, receive_task};
  abi::checked(
      [&](const ralph_error* error) { return table().list(instance(), abi::text(document), &listing, error); });
  return backlog;
}

std::string LoadedSource::record(std::string_view document, const StateChange& change) {
  const ralph_state_change lent{sizeof(ralph_state_change),
                                static_cast<uint32_t>(change.state),
                                abi::text(change.id),
                                change.started_at,
                                change.finished_at,
                                abi::text(change.commit),
                                abi::text(change.note),
                                abi::text(change.pull_request),
                                change.failed};
  std::string changed;
  const ralph_output output = abi::output_to(changed);
  abi::checked(
      [&](const ralph_error* error) { return table().record(instance(), abi::text(document), &lent, &output, error); });
  return changed;
}

template <class Functions>
const Functions& LoadedSource::extension_functions(const char* id) const {
  const auto* functions = static_cast<const Functions*>(extension(id));
  if (functions == nullptr || functions->size < sizeof(Functions)) {
    throw Error(std::string("the source does not have the extension ") + id);
  }
  return *functions;
}

const ralph_tracker& LoadedSource::tracker() const { return extension_functions<ralph_tracker>(RALPH_TRACKER); }

const ralph_forge& LoadedSource::forge() const { return extension_functions<ralph_forge>(RALPH_FORGE); }

std::string LoadedSource::story_form() const { return abi::copy(tracker().story_form); }

std::string LoadedSource::set_up(const std::string& folder) {
  std::string report;
  const ralph_output output = abi::output_to(report);
  abi::checked(
      [&](const ralph_error* error) { return tracker().set_up(instance(), abi::text(folder), &output, error); });
  return report;
}

void LoadedSource::refine(const std::string& id, const std::string& message) {
  abi::checked(
      [&](const ralph_error* error) { return tracker().refine(instance(), abi::text(id), abi::text(message), error); });
}

void LoadedSource::require_remote() {
  abi::checked([&](const ralph_error* error) { return forge().serves(instance(), error); });
}

CiReport LoadedSource::ci(const std::string& commit) {
  CiReport report;
  uint32_t state = RALPH_CI_RUNNING;
  const ralph_output log = abi::output_to(report.log);
  abi::checked(
      [&](const ralph_error* error) { return forge().ci(instance(), abi::text(commit), &state, &log, error); });
  report.state = static_cast<CiReport::State>(std::min<uint32_t>(state, RALPH_CI_FAILED));
  return report;
}

std::string LoadedSource::propose(const PullRequest& request) {
  const ralph_pull_request lent{sizeof(ralph_pull_request),
                                abi::text(request.task),
                                abi::text(request.branch),
                                abi::text(request.base),
                                abi::text(request.title),
                                abi::text(request.body),
                                request.draft};
  std::string url;
  const ralph_output output = abi::output_to(url);
  abi::checked([&](const ralph_error* error) { return forge().propose(instance(), &lent, &output, error); });
  return url;
}

void LoadedSource::merge(const std::string& branch, const std::string& commit) {
  abi::checked(
      [&](const ralph_error* error) { return forge().merge(instance(), abi::text(branch), abi::text(commit), error); });
}

}  // namespace ralph
