#include <algorithm>

#include "cli/plugin_tools/trials.hpp"
#include "plan/plan.hpp"

namespace ralph {
namespace {

constexpr size_t k_most_tasks_tried = 20;

// Unlike the host's adapter, it forgives nothing.
class SourceOnTrial {
public:
  struct Listing {
    std::vector<Task> tasks{};
    size_t backlogs = 0;
    std::optional<std::string> refusal{};
  };

  explicit SourceOnTrial(const Candidate& candidate) : m_specimen(candidate) {}

  bool reads_documents() const { return functions().file_extensions.count > 0; }
  void set_stopping() { m_specimen.set_stopping(); }

  Listing list(std::string_view document) const {
    Listing listing;
    const ralph_listing calls{&listing, take_backlog, take_task};
    const Loan lent(document);
    listing.refusal = refusal_of("list", [&](const ralph_error* error) {
      return functions().list(m_specimen.instance(), lent.text(), &calls, error);
    });
    return listing;
  }

  // Returns the refusal, or changes the document.
  std::optional<std::string> record(std::string& document, const std::string& id, TaskState state) const {
    const int64_t time = state == TaskState::done ? 1'700'000'000 : 0;
    const Loan lent_id(id);
    const Loan lent(document);
    const ralph_state_change change{sizeof(ralph_state_change), static_cast<uint32_t>(state), lent_id.text(), time,
                                    time};
    std::string changed;
    const ralph_output output = abi::output_to(changed);
    std::optional<std::string> refusal = refusal_of("record", [&](const ralph_error* error) {
      return functions().record(m_specimen.instance(), lent.text(), &change, &output, error);
    });
    if (!refusal) {
      document = received(abi::text(changed), "the new document");
    }
    return refusal;
  }

private:
  const ralph_source& functions() const { return m_specimen.functions<ralph_source>(); }

  static void take_backlog(void* context, const ralph_backlog* lent) {
    demand(++static_cast<Listing*>(context)->backlogs == 1, "it described the backlog twice in one listing.");
    const ralph_backlog& backlog = received(lent, "ralph_backlog");
    for (const ralph_text text : {backlog.shape, backlog.context, backlog.branch}) {
      received(text, "a field of the backlog");
    }
    received(backlog.checks, "the backlog's `checks`");
  }

  static void take_task(void* context, const ralph_task* lent) {
    const ralph_task& task = received(lent, "ralph_task");
    demand(task.state <= RALPH_TASK_OPTIONAL, "a task's state is {}, which is not among RALPH_TASK_...", task.state);
    const Task& copy = static_cast<Listing*>(context)->tasks.emplace_back(
        Task{.id = received(task.id, "a task's id"),
             .title = received(task.title, "a task's title"),
             .state = static_cast<TaskState>(task.state),
             .details = received(task.details, "a task's details"),
             .criteria = received(task.criteria, "a task's criteria"),
             .depends_on = received(task.depends_on, "a task's dependencies"),
             .verify = received(task.verify, "a task's `verify`")});
    demand(!copy.id.empty() && !copy.title.empty() && copy.title.find('\n') == std::string::npos,
           "it listed a task without an id, or without a title of one line. Skip it, or refuse the document.");
  }

  Specimen m_specimen;
};

void try_garbled_documents(const Candidate& candidate) {
  SourceOnTrial source(candidate);
  if (!source.reads_documents()) {
    source.set_stopping();  // Or it might wait for its service to come back.
    source.list("");
    return;
  }
  Strings documents = garbage_lines();
  documents.push_back(join(documents, "\n"));
  for (std::string& document : documents) {
    source.list(document);
    source.record(document, "no-such-task", TaskState::done);
  }
}

std::vector<Task> tasks_of_sample(const SourceOnTrial& source, const std::string& sample) {
  const SourceOnTrial::Listing listing = source.list(sample);
  demand(!listing.refusal, "it refused the sample: {}", listing.refusal.value_or(""));
  demand(!listing.tasks.empty(), "it found no task in the sample.");
  try {
    return Plan({listing.tasks}).tasks();
  } catch (const Error& error) {
    end_trial({Verdict::Kind::failed, fmt::format("the host would refuse the sample's tasks: {}", error.what())});
  }
}

void try_listing_sample(const SourceOnTrial& source, const std::string& sample) {
  const std::vector<Task> tasks = tasks_of_sample(source, sample);
  for (const std::string& start : truncations_of(sample)) {
    source.list(start);
  }
  demand(source.list(sample).tasks == tasks,
         "it listed the same document differently the second time. Keep no state between calls.");
}

// Returns the new document. `tasks` is what it must list.
std::string demand_recorded(const SourceOnTrial& source, std::string document, const std::vector<Task>& tasks,
                            const Task& task) {
  const std::string change = fmt::format("`{}` as {}", one_line(task.id), task.is_open() ? "OPEN" : "DONE");
  const std::optional<std::string> refusal = source.record(document, task.id, task.state);
  demand(!refusal, "it refused to record {}: {}", change, refusal.value_or(""));
  const auto essence = [](const Task& each) { return std::tie(each.id, each.title, each.state); };
  demand(std::ranges::equal(source.list(document).tasks, tasks, {}, essence, essence),
         "after it recorded {}, the listing did not differ by just that. Write the whole document, and change only "
         "the bytes of that task's state.",
         change);
  return document;
}

void try_recording_sample(const SourceOnTrial& source, const std::string& sample) {
  const std::vector<Task> original = tasks_of_sample(source, sample);
  size_t tried = 0;
  for (size_t index = 0; index < original.size() && tried < k_most_tasks_tried; ++index) {
    if (!original[index].is_open()) {
      continue;
    }
    ++tried;
    std::vector<Task> tasks = original;
    tasks[index].state = TaskState::done;
    const std::string done = demand_recorded(source, sample, tasks, tasks[index]);
    std::string repeated = done;
    demand(
        !source.record(repeated, tasks[index].id, TaskState::done) && repeated == done,
        "recording `{}` as DONE a second time must succeed and change nothing: after a crash a change may come twice.",
        one_line(tasks[index].id));
    tasks[index].state = TaskState::open;
    demand_recorded(source, done, tasks, tasks[index]);
  }
  if (tried == 0) {
    end_trial({Verdict::Kind::skipped, "The sample has no open task."});
  }
}

void with_sample_document(const Candidate& candidate, void (*body)(const SourceOnTrial&, const std::string&)) {
  const SourceOnTrial source(candidate);
  if (!source.reads_documents()) {
    end_trial({Verdict::Kind::skipped, "It keeps its tasks itself, where a test must not reach."});
  }
  if (!candidate.sample) {
    end_trial({Verdict::Kind::skipped, "Name a task file after the library."});
  }
  body(source, *candidate.sample);
}

}  // namespace

std::vector<Trial> source_trials(const Candidate& candidate) {
  return {
      {"it survives garbage, or a service that cannot be reached", [&] { try_garbled_documents(candidate); }},
      {"it lists a sample, and survives its truncations", [&] { with_sample_document(candidate, try_listing_sample); }},
      {"recording a state changes that task alone", [&] { with_sample_document(candidate, try_recording_sample); }}};
}

}  // namespace ralph
