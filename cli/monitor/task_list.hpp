#pragma once

#include "cli/views/follower.hpp"
#include "cli/views/progress.hpp"
#include "cli/views/row.hpp"

namespace ralph {

// The monitor's tasks: first those that run or need a person, then the queue, then what is done. Until the person
// moves it, the selection is the first.
class TaskList {
public:
  explicit TaskList(const Follower& run) : m_run(run) {}

  // After each change to the run, before anything else.
  void refresh();

  void move(ptrdiff_t places);

  // Null if there are no tasks.
  const TaskRecord* selected() const { return m_entries.empty() ? nullptr : m_entries[m_selected].task; }
  size_t size() const { return m_entries.size(); }

  Rows rows(Size size);

  // As in "3 of 24".
  std::string position() const;

private:
  struct Entry {
    const TaskRecord* task;
    TaskStatus status;
    int rank;
  };

  Row row_of(const Entry& entry, bool is_selected, size_t columns) const;

  const Follower& m_run;
  std::vector<Entry> m_entries;
  std::optional<std::string> m_chosen;
  size_t m_selected = 0;
  size_t m_top = 0;
  size_t m_id_width = 0;
};

}  // namespace ralph
