#pragma once

#include <functional>
#include <mutex>

#include "journal/events.hpp"
#include "system/files.hpp"

namespace ralph {

using Observer = std::function<void(const Event&)>;

// The one event stream of a run. Any thread may add to it. Observers are called in order, one event at a time.
class Journal {
public:
  // Creates the journal in a run's folder, or continues it.
  Journal(fs::path run_folder, std::vector<Observer> observers);

  const fs::path& folder() const { return m_folder; }

  // Throws if it cannot be written, after the observers have seen it. Events that recovery depends on are flushed.
  void record(EventBody body);

  // For the observers alone.
  void show(EventBody body);

  void note(std::string text) { record(Notice{std::move(text), false}); }
  void warn(std::string text) { record(Notice{std::move(text), true}); }

  // A new name for a transcript or log, relative to the folder and without an extension.
  std::string name_log(std::string_view task, std::string_view what);

private:
  void write(const Event& event);

  fs::path m_folder;
  File m_file;
  std::vector<Observer> m_observers;
  std::mutex m_mutex;
  bool m_line_is_torn;
  int m_logs = 0;
};

// Reads a journal as it grows.
class JournalReader {
public:
  explicit JournalReader(const fs::path& run_folder);

  // Passes on the whole lines that were added since the last call. Returns whether there were any.
  bool read(const Observer& observer);

private:
  File m_file;
  size_t m_offset = 0;
};

fs::path journal_file(const fs::path& run_folder);

}  // namespace ralph
