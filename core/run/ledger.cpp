#include "run/ledger.hpp"

#include <algorithm>

#include "system/text.hpp"

namespace ralph {
namespace {

constexpr size_t k_largest_document = 32U << 20U;
constexpr Seconds k_patience(30);

bool differs_only_by(const Plan& before, const Plan& after, const StateChange& change) {
  return std::ranges::equal(before.tasks(), after.tasks(), [&](const Task& old_task, const Task& new_task) {
    return new_task.id == old_task.id && new_task.title == old_task.title
           && new_task.state == (old_task.id == change.id ? change.state : old_task.state);
  });
}

Edit appending(const fs::path& file, std::string_view header, std::string_view text) {
  Edit edit{file, read_file(file), {}};
  edit.after = edit.before.value_or("");
  edit.after.append(edit.after.empty() ? header : edit.after.ends_with('\n') ? "" : "\n").append(text);
  return edit;
}

std::string activity_line(int64_t time, const std::string& task, std::string_view action, const std::string& message) {
  return fmt::format("[{}] [{}] [{}] {}\n", local_time(static_cast<double>(time), "%Y-%m-%d %H:%M:%S"), one_line(task),
                     action, one_line(message));
}

std::string progress_entry(const StateChange& change, const std::string& title, const Strings& notes) {
  std::string entry =
      fmt::format("\n## {} - {}: {}\n", local_time(static_cast<double>(change.finished_at), "%Y-%m-%d %H:%M"),
                  one_line(change.id), one_line(title));
  for (const std::string& note : notes) {
    entry += "- " + note + "\n";
  }
  return entry;
}

}  // namespace

void Edit::apply() const { replace_file(file, after); }

void Edit::undo() const {
  if (before) {
    replace_file(file, *before);
  } else {
    fs::remove(file);
  }
}

Ledger::Ledger(std::unique_ptr<Source> source, std::string source_name, const fs::path& file, const fs::path& root)
    : m_source(std::move(source)),
      m_source_name(std::move(source_name)),
      m_root(root),
      m_file(file.empty() ? file : fs::weakly_canonical(fs::absolute(file))),
      m_progress_file(fs::weakly_canonical((file.empty() ? root : fs::absolute(file).parent_path()) / "progress.txt")),
      m_activity_log(fs::weakly_canonical(m_progress_file.parent_path() / "activity.log")) {
  if (!fs::is_regular_file(m_activity_log)) {
    m_activity_log.clear();
  }
  for (const fs::path& record : {m_file, m_progress_file, m_activity_log}) {
    if (!record.empty()) {
      m_records.push_back(record);
      m_record_names.push_back(name_of(record));
    }
  }
}

std::string Ledger::name_of(const fs::path& file) const {
  return is_within(file, m_root) ? file.lexically_relative(m_root) : file;
}

bool Ledger::is_record(std::string_view path) const { return contains(m_record_names, path); }

bool Ledger::owns(std::string_view path) const { return is_record(path) || is_within(path, k_settings_folder); }

Strings Ledger::committed_files(const Repository& repository) const {
  Strings files;
  for (const std::string& name : m_record_names) {
    // Status 1 is "not ignored"; 128 is for a path outside the repository or in a submodule.
    if ((fs::path(name).is_relative() && repository.has_file("HEAD", name))
        || repository.git().attempt({"check-ignore", "--quiet", "--", name}).status == 1) {
      files.push_back(name);
    }
  }
  return files;
}

std::string Ledger::read_document() const {
  if (m_file.empty()) {
    return {};
  }
  if (!fs::is_regular_file(m_file)) {
    fail("there is no task file {}. Name another with --prd, or start one with `ralph init`.", name());
  }
  if (fs::file_size(m_file) > k_largest_document) {
    fail("{} is larger than 32 MB, the limit for a task file. Split it, or take the finished tasks out.", name());
  }
  return read_file(m_file).value_or("");
}

void Ledger::locate(const Error& error) const {
  fail("{}{}: {}", name(), error.line() > 0 ? fmt::format(":{}", error.line()) : "", error.what());
}

std::shared_ptr<const Plan> Ledger::plan() const {
  const auto lock = hold();
  return parse(read_document());
}

std::shared_ptr<const Plan> Ledger::plan_patiently(const std::stop_token& stop) const {
  for (const Instant deadline = deadline_after(k_patience);;) {
    try {
      return plan();
    } catch (const Error&) {
      if (now() >= deadline || !sleep_for(Seconds(0.25), stop)) {
        throw;
      }
    }
  }
}

std::shared_ptr<const Plan> Ledger::parse(const std::string& document) const {
  const auto lock = hold();
  for (const Reading& reading : m_recent) {
    if (reading.plan && !m_file.empty() && reading.document == document) {
      return reading.plan;
    }
  }
  std::shared_ptr<const Plan> plan;
  try {
    plan = std::make_shared<const Plan>(m_source->list(document));
  } catch (const Error& error) {
    locate(error);
  }
  if (plan->tasks().empty() && !m_file.empty()) {
    throw NoTasks(fmt::format(
        "{}: no tasks were found in it. {}", name(),
        plan->backlog().shape.empty() ? "`ralph init` writes a sample to start from." : plan->backlog().shape));
  }
  m_recent[1] = std::exchange(m_recent[0], {document, plan});
  return plan;
}

std::string Ledger::with_state(const std::string& document, const StateChange& change) const {
  const auto lock = hold();
  const std::shared_ptr<const Plan> before = parse(document);
  std::string changed;
  try {
    changed = m_source->record(document, change);
  } catch (const Error& error) {
    locate(error);
  }
  if (!differs_only_by(*before, *parse(changed), change)) {
    fail("{}: the state of `{}` could not be changed without changing something else, so the file was left alone",
         name(), change.id);
  }
  return changed;
}

std::vector<Edit> Ledger::tick(const StateChange& change, const std::string& title, const Strings& notes) const {
  const auto lock = hold();
  std::vector<Edit> edits;
  if (!m_file.empty()) {
    const std::string document = read_document();
    const Task* task = parse(document)->find(change.id);
    const bool is_ticked = task != nullptr && task->state == TaskState::done;
    edits.push_back({m_file, document, is_ticked ? document : with_state(document, change)});
  }
  edits.push_back(appending(m_progress_file, k_progress_header, progress_entry(change, title, notes)));
  if (!m_activity_log.empty()) {
    edits.push_back(appending(m_activity_log, "",
                              activity_line(change.started_at, change.id, "started", title)
                                  + activity_line(change.finished_at, change.id, "completed", title)));
  }
  return edits;
}

void Ledger::log_activity(const std::string& task, std::string_view action, const std::string& message) const {
  if (const auto lock = hold(); !m_activity_log.empty()) {
    appending(m_activity_log, "", activity_line(static_cast<int64_t>(epoch_seconds()), task, action, message)).apply();
  }
}

std::vector<Edit> Ledger::as_they_are() const {
  std::vector<Edit> edits;
  for (const fs::path& file : m_records) {
    if (const std::optional<std::string> content = read_file(file)) {
      edits.push_back({file, content, *content});
    }
  }
  return edits;
}

void Ledger::record(const StateChange& change) const {
  const auto lock = hold();
  if (m_file.empty()) {
    m_source->record({}, change);
  } else {
    replace_file(m_file, with_state(read_document(), change));
  }
}

}  // namespace ralph
