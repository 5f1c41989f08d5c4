#include "cli/monitor/task_list.hpp"

#include <algorithm>

#include "cli/views/activity.hpp"
#include "cli/views/event_text.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

int rank_in_list(const TaskRecord& task, const TaskStatus& status) {
  return task.running ? 0 : status.needs_person ? 1 : task.is_open() ? 2 : task.landed ? 3 : 4;
}

}  // namespace

void TaskList::refresh() {
  m_entries.clear();
  m_id_width = 0;
  for (const TaskRecord& task : m_run.state().tasks()) {
    if (task.listed || task.started > 0) {
      const TaskStatus status = status_of(task, m_run.state(), m_run.is_live());
      m_entries.push_back({&task, status, rank_in_list(task, status)});
      m_id_width = std::max(m_id_width, columns_of(task.id));
    }
  }
  std::ranges::stable_sort(m_entries, {}, [](const Entry& entry) {
    const TaskRecord& task = *entry.task;
    return std::pair(entry.rank, task.running ? task.started : task.landed ? -task.ended : 0);
  });
  const auto chosen = std::ranges::find_if(m_entries, [&](const Entry& entry) { return entry.task->id == m_chosen; });
  m_selected = chosen == m_entries.end() ? 0 : chosen - m_entries.begin();
}

void TaskList::move(ptrdiff_t places) {
  if (!m_entries.empty()) {
    m_selected = std::clamp<ptrdiff_t>(static_cast<ptrdiff_t>(m_selected) + places, 0, std::ssize(m_entries) - 1);
    m_chosen = selected()->id;
  }
}

Rows TaskList::rows(Size size) {
  const size_t height = std::min(size.rows, m_entries.size());
  if (height == 0) {
    return {};
  }
  m_top = std::min(std::clamp(m_top, m_selected + 1 - std::min(m_selected + 1, height), m_selected),
                   m_entries.size() - height);
  Rows rows;
  for (size_t i = m_top; i < m_top + height; ++i) {
    rows.push_back(row_of(m_entries[i], i == m_selected, size.columns));
  }
  return rows;
}

std::string TaskList::position() const {
  return m_entries.empty() ? "" : fmt::format("{} of {}", m_selected + 1, m_entries.size());
}

Row TaskList::row_of(const Entry& entry, bool is_selected, size_t columns) const {
  const TaskRecord& task = *entry.task;
  const Activity activity = task.running && m_run.is_live() ? activity_of(task, m_run.state())
                                                            : Activity{entry.status.word, entry.status.tone};
  Row right{{" " + std::string(activity.label), activity.tone}};
  if (m_run.state().totals().priced > 0) {
    right.push_back({fmt::format(" {:>6}", task.totals.priced > 0 ? cost_text(task.totals) : ""), Tone::faint});
  }
  Row row = justified({{fmt::format("{} ", entry.status.symbol), entry.status.tone},
                       {fit(task.id, std::min(m_id_width, columns / 4)) + " ", Tone::faint},
                       {one_line(task.title)}},
                      right, columns);
  for (Span& span : row) {
    span.tone = is_selected ? Tone::reversed : span.tone;
  }
  return row;
}

}  // namespace ralph
