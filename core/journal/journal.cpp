#include "journal/journal.hpp"

#include <fcntl.h>

#include "system/clock.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

template <class... Types>
bool is_one_of(const EventBody& body) {
  return (std::holds_alternative<Types>(body) || ...);
}

}  // namespace

fs::path journal_file(const fs::path& run_folder) { return run_folder / "journal.jsonl"; }

Journal::Journal(fs::path run_folder, std::vector<Observer> observers)
    : m_folder(std::move(run_folder)),
      m_file(File::append_to(journal_file(m_folder))),
      m_observers(std::move(observers)),
      m_line_is_torn(m_file.size() > 0 && m_file.read(m_file.size() - 1) != "\n") {
  for (const fs::path& folder : {m_folder, m_folder.parent_path()}) {
    File::open(folder, O_RDONLY).sync();
  }
}

void Journal::record(EventBody body) {
  const std::lock_guard lock(m_mutex);
  const Event event{epoch_seconds(), std::move(body)};
  for (const Observer& observer : m_observers) {
    observer(event);
  }
  write(event);
}

void Journal::show(EventBody body) {
  const std::lock_guard lock(m_mutex);
  const Event event{epoch_seconds(), std::move(body)};
  for (const Observer& observer : m_observers) {
    observer(event);
  }
}

void Journal::write(const Event& event) {
  const std::string line = (std::exchange(m_line_is_torn, true) ? "\n" : "") + to_json(event) + "\n";
  m_file.write(line);
  m_line_is_torn = false;
  if (is_one_of<RunStarted, AttemptStarted, WorkSaved, LandingStarted, TaskHeld, RunEnded>(event.body)) {
    m_file.sync();
  }
}

std::string Journal::name_log(std::string_view task, std::string_view what) {
  const std::lock_guard lock(m_mutex);
  return fmt::format("logs/{:04}-{}-{}", ++m_logs, task.empty() ? "run" : slug_of(task), slug_of(what));
}

JournalReader::JournalReader(const fs::path& run_folder) : m_file(File::open(journal_file(run_folder), O_RDONLY)) {}

bool JournalReader::read(const Observer& observer) {
  const size_t start = m_offset;
  for (size_t block_size = 1U << 18U;;) {
    const std::string block = m_file.read(m_offset, block_size);
    const std::string_view lines = std::string_view(block).substr(0, block.rfind('\n') + 1);
    for (const std::string_view line : split(lines, '\n')) {
      if (const std::optional<Event> event = event_from_json(line)) {
        observer(*event);
      }
    }
    m_offset += lines.size();
    if (block.size() < block_size) {
      return m_offset > start;
    }
    block_size *= lines.empty() ? 4 : 1;
  }
}

}  // namespace ralph
