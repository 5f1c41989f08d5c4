#pragma once

#include <memory>
#include <mutex>

#include "plan/plan.hpp"
#include "system/clock.hpp"
#include "system/repository.hpp"

namespace ralph {

// A file's content before and after a change that has not been written yet.
struct Edit {
  fs::path file;
  std::optional<std::string> before;
  std::string after;

  void apply() const;
  void undo() const;
};

// The file is well formed, but it is no backlog.
class NoTasks : public Error {
public:
  using Error::Error;
};

// The backlog and the progress file as the person sees them in the checkout. Any thread may call it.
class Ledger {
public:
  // `file` is empty for a source that keeps its tasks itself.
  Ledger(std::unique_ptr<Source> source, std::string source_name, const fs::path& file, const fs::path& root);

  Source& source() const { return *m_source; }
  const std::string& source_name() const { return m_source_name; }
  const fs::path& file() const { return m_file; }
  const fs::path& progress_file() const { return m_progress_file; }

  // The files that the runner writes: those two, and activity.log beside them if the project has one.
  const std::vector<fs::path>& records() const { return m_records; }

  // As it is named in messages and prompts.
  std::string name() const { return m_file.empty() ? m_source_name : name_of(m_file); }
  std::string name_of(const fs::path& file) const;

  // Whether a path, relative to the root, is one of the records; or else, for `owns`, in .ralph/.
  bool is_record(std::string_view path) const;
  bool owns(std::string_view path) const;

  // The records that belong in commits: inside the repository and not ignored.
  Strings committed_files(const Repository& repository) const;

  // Keeps other threads from reading a state that is half changed.
  std::unique_lock<std::recursive_mutex> hold() const { return std::unique_lock(m_mutex); }

  // Reads the backlog again. Throws, with the file and line, if it is missing, malformed or has no tasks.
  std::shared_ptr<const Plan> plan() const;

  // The same, but gives a person who is in the middle of an edit some time to finish.
  std::shared_ptr<const Plan> plan_patiently(const std::stop_token& stop) const;

  std::shared_ptr<const Plan> parse(const std::string& document) const;

  // The document with one task's state changed. Throws unless reading it again shows that change and no other.
  std::string with_state(const std::string& document, const StateChange& change) const;

  // The edits that mark a task as done and add its progress entry.
  std::vector<Edit> tick(const StateChange& change, const std::string& title, const Strings& notes) const;

  // Edits that leave the records as they are, for a commit that must hold them.
  std::vector<Edit> as_they_are() const;

  // Changes a state at once, in the file or wherever the source keeps it.
  void record(const StateChange& change) const;

  // Adds a line to activity.log, if the project has one.
  void log_activity(const std::string& task, std::string_view action, const std::string& message) const;

private:
  struct Reading {
    std::string document;
    std::shared_ptr<const Plan> plan;
  };

  std::string read_document() const;
  [[noreturn]] void locate(const Error& error) const;

  std::unique_ptr<Source> m_source;
  std::string m_source_name;
  fs::path m_root;
  fs::path m_file;
  fs::path m_progress_file;
  fs::path m_activity_log;
  std::vector<fs::path> m_records;
  Strings m_record_names;
  mutable std::recursive_mutex m_mutex;
  mutable std::array<Reading, 2> m_recent;  // The latest first. A tick goes back and forth between two versions.
};

// The folder of a project's settings and prompts.
constexpr std::string_view k_settings_folder = ".ralph";

constexpr std::string_view k_progress_header = "# Progress\n";

}  // namespace ralph
