#pragma once

#include "cli/views/follower.hpp"
#include "cli/views/row.hpp"

namespace ralph {

// The pane about the selected task. It reads only the ends of logs, and only when they have changed.
class Detail {
public:
  enum class Tab { transcript, checks, diff };
  static constexpr std::array<std::string_view, 3> k_tab_names{"Transcript", "Checks", "Diff"};

  Detail(const Follower& run, const Repository& repository) : m_run(run), m_repository(repository) {}

  Tab tab() const { return m_tab; }
  void select(Tab tab) { m_tab = tab; }
  void reload() { m_shown = {}; }

  // By that many rows; down if positive. A log that is scrolled up holds still, and at its end follows again.
  void scroll(ptrdiff_t rows);

  Rows rows(const TaskRecord& task, Size size);

  // As in "41-80 of 300", if not all is shown.
  std::string position() const;

private:
  struct Subject {
    fs::path run;
    std::string task;
    Tab tab = Tab::transcript;
    size_t columns = 0;

    bool operator==(const Subject&) const = default;
  };

  // Changes whenever there may be more to show.
  std::pair<size_t, uintmax_t> version_of(const TaskRecord& task) const;
  Rows log_rows(const TaskRecord& task, size_t columns) const;
  Rows diff_rows(const TaskRecord& task, size_t columns) const;
  size_t last_top() const { return m_rows.size() - std::min(m_rows.size(), m_height); }

  const Follower& m_run;
  const Repository& m_repository;
  Tab m_tab = Tab::transcript;
  Subject m_shown;
  std::pair<size_t, uintmax_t> m_version;
  Instant m_next_diff{};
  Rows m_rows;
  size_t m_height = 0;
  std::optional<size_t> m_top;  // Nothing while it follows the end.
};

}  // namespace ralph
