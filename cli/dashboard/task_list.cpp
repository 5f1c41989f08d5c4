#include "cli/dashboard/task_list.hpp"

#include <algorithm>

#include "system/text.hpp"

namespace ralph::dashboard {
namespace {

constexpr size_t k_rows_on_page = 50;

int urgency_of(const ListedTask& task) {
  const TaskRecord& record = *task.record;
  return task.status.needs_person ? 0 : record.running ? 1 : record.is_open() ? 2 : record.landed ? 3 : 4;
}

bool has_words(const TaskRecord& task, const std::vector<std::string_view>& words) {
  const std::string text = words.empty() ? "" : lower_case(task.id + " " + task.title);
  return std::ranges::all_of(words, [&](std::string_view word) { return text.find(word) != std::string::npos; });
}

}  // namespace

std::vector<ListedTask> tasks_by_urgency(const RunState& state, bool is_live) {
  std::vector<ListedTask> tasks;
  for (const TaskRecord& task : state.tasks()) {
    if (task.listed || task.started > 0) {
      tasks.push_back({&task, status_of(task, state, is_live)});
    }
  }
  std::ranges::stable_sort(tasks, {}, urgency_of);
  return tasks;
}

TaskPage page_of(const std::vector<ListedTask>& tasks, const TaskQuery& query) {
  const std::string search = lower_case(query.search);
  const std::vector<std::string_view> words = split(search, ' ');
  TaskPage page;
  std::vector<ListedTask> found;
  for (const ListedTask& task : tasks) {
    if (!has_words(*task.record, words)) {
      continue;
    }
    const auto count = std::ranges::find(page.counts, task.status.word, [](auto& entry) { return entry.first.word; });
    ++(count == page.counts.end() ? page.counts.emplace_back(task.status, 0) : *count).second;
    if (query.status.empty() || query.status == task.status.word) {
      found.push_back(task);
    }
  }
  page.pages = std::max<size_t>((found.size() + k_rows_on_page - 1) / k_rows_on_page, 1);
  page.page = std::min(query.page, page.pages - 1);
  for (size_t row = page.page * k_rows_on_page; row < found.size() && page.rows.size() < k_rows_on_page; ++row) {
    page.rows.push_back(found[row]);
  }
  return page;
}

}  // namespace ralph::dashboard
