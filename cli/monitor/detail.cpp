#include "cli/monitor/detail.hpp"

#include <algorithm>

#include "cli/views/event_text.hpp"
#include "cli/views/task_diff.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr size_t k_most_log_bytes = 1U << 17U;
constexpr Seconds k_between_diffs(2);

void add_rows(Rows& rows, Rows more) { std::ranges::move(more, std::back_inserter(rows)); }

Rows rows_of_step(const Step& step, const std::string& heading, std::string_view log, size_t columns) {
  Rows rows = wrapped(heading, columns, Tone::strong);
  for (const std::string_view line : split(log, '\n')) {
    const Tone tone = step.is_check                 ? Tone::plain
                      : line.starts_with("> ")      ? Tone::cyan
                      : line.starts_with("RALPH: ") ? Tone::magenta
                                                    : Tone::plain;
    add_rows(rows, line.empty() ? Rows(1) : wrapped(line, columns, tone));
  }
  add_rows(rows, wrapped(step.failure, columns, Tone::warning));
  return rows;
}

Tone tone_of_patch_line(std::string_view line) {
  return line.starts_with("diff ")                                                            ? Tone::strong
         : line.starts_with("index ") || line.starts_with("+++ ") || line.starts_with("--- ") ? Tone::faint
         : line.starts_with('+')                                                              ? Tone::good
         : line.starts_with('-')                                                              ? Tone::bad
         : line.starts_with('@')                                                              ? Tone::cyan
                                                                                              : Tone::plain;
}

}  // namespace

void Detail::scroll(ptrdiff_t rows) {
  const auto last = static_cast<ptrdiff_t>(last_top());
  const ptrdiff_t top = std::clamp<ptrdiff_t>(static_cast<ptrdiff_t>(m_top.value_or(last)) + rows, 0, last);
  m_top = top == last && m_tab != Tab::diff ? std::nullopt : std::optional<size_t>(top);
}

Rows Detail::rows(const TaskRecord& task, Size size) {
  const Subject subject{m_run.run_folder(), task.id, m_tab, size.columns};
  const bool is_diff = m_tab == Tab::diff;
  const bool is_new = subject != m_shown;
  if (const auto version = version_of(task);
      is_new || (version != m_version && (is_diff ? now() >= m_next_diff : !m_top))) {
    m_rows = is_diff ? diff_rows(task, size.columns) : log_rows(task, size.columns);
    m_version = version;
    m_next_diff = deadline_after(k_between_diffs);
  }
  if (is_new) {
    m_shown = subject;
    m_top = is_diff ? std::optional<size_t>(0) : std::nullopt;
  }
  m_height = size.rows;
  const auto first = m_rows.begin() + static_cast<ptrdiff_t>(std::min(m_top.value_or(SIZE_MAX), last_top()));
  return {first, first + static_cast<ptrdiff_t>(std::min(m_rows.size(), m_height))};
}

std::string Detail::position() const {
  const size_t top = std::min(m_top.value_or(SIZE_MAX), last_top());
  return last_top() == 0 ? "" : fmt::format("{}-{} of {}", top + 1, top + m_height, m_rows.size());
}

std::pair<size_t, uintmax_t> Detail::version_of(const TaskRecord& task) const {
  std::error_code missing;
  return {task.revision, task.steps.empty() ? 0 : fs::file_size(m_run.run_folder() / task.steps.back().log, missing)};
}

Rows Detail::log_rows(const TaskRecord& task, size_t columns) const {
  Rows rows;
  size_t room = k_most_log_bytes;
  for (auto step = task.steps.rbegin(); step != task.steps.rend() && room > 0; ++step) {
    if (step->is_check == (m_tab == Tab::checks)) {
      const std::string log = read_tail(m_run.run_folder() / step->log, room + 1);
      Rows earlier = rows_of_step(*step, heading_of(*step, task, m_run.is_live()), tail_of(log, room), columns);
      room -= std::min(room, log.size());
      if (room == 0) {
        earlier.insert(earlier.begin() + 1, {{"… `ralph logs TASK` has all of it.", Tone::faint}});
      }
      earlier.resize(earlier.size() + (rows.empty() ? 0 : 1));
      add_rows(earlier, std::move(rows));
      rows = std::move(earlier);
    }
  }
  return rows.empty()
             ? wrapped(m_tab == Tab::checks ? "No check has run on it." : "No agent of this run has worked on it.",
                       columns, Tone::faint)
             : rows;
}

Rows Detail::diff_rows(const TaskRecord& task, size_t columns) const {
  Rows rows;
  const std::string patch = diff_of(task, m_repository);
  for (const std::string_view line : split(patch, '\n')) {
    add_rows(rows, line.empty() ? Rows(1) : wrapped(line, columns, tone_of_patch_line(line)));
  }
  return rows.empty() ? wrapped("No change.", columns, Tone::faint) : rows;
}

}  // namespace ralph
