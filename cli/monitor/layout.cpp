// How the monitor's panes look, and where they go.
#include <algorithm>

#include "cli/monitor/monitor.hpp"
#include "cli/views/event_text.hpp"
#include "cli/views/glance.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr size_t k_wide_enough_for_two = 100;

Row rule(const Row& title, const std::string& note, size_t columns) {
  const Row left = Row{{"── ", Tone::faint}} + title + Row{{" "}};
  const Row right{{note.empty() ? "" : " " + note + " ──", Tone::faint}};
  const size_t gap = columns - std::min(columns, columns_of(left) + columns_of(right));
  return fit(left + Row{{join(Strings(gap, "─"), ""), Tone::faint}} + right, columns);
}

// Exactly that size, with the rule on top.
Rows pane(const Row& title, const std::string& note, Rows content, Size size) {
  content.insert(content.begin(), rule(title, note, size.columns));
  content.resize(size.rows);
  for (Row& row : content) {
    row = fit(std::move(row), size.columns);
  }
  return content;
}

Rows side_by_side(Rows left, const Rows& right) {
  for (size_t i = 0; i < left.size(); ++i) {
    left[i] = std::move(left[i]) + Row{{i == 0 ? "─┬─" : " │ ", Tone::faint}} + right.at(i);
  }
  return left;
}

void stack(Rows& rows, const Rows& below) { rows.insert(rows.end(), below.begin(), below.end()); }

size_t inside(Size pane_size) { return std::max<size_t>(pane_size.rows, 1) - 1; }

Span badge_of(const Follower& run) {
  const RunVerdict verdict = verdict_on(run.state(), run.is_live());
  if (run.is_live()) {
    return verdict.word == "running" ? Span{"● LIVE", Tone::good} : Span{"● LIVE, " + verdict.word, Tone::warning};
  }
  const bool is_watching = run.store().runner() == run.state().run().pid;
  return {fmt::format("■ {} {}{}", verdict.word == "crashed" ? "KILLED" : "ENDED", local_time(run.time(), "%a %H:%M"),
                      is_watching ? ", watching for more" : ""),
          verdict.tone};
}

// What there is to know of a task besides its logs. Where room is short, the reason gives way to the advice.
Rows summary_of(const TaskRecord& task, const Follower& run, Size room) {
  const TaskStatus status = status_of(task, run.state(), run.is_live());
  Strings facts{task.attempt > 0 ? fmt::format("attempt {}", task.attempt) : "",
                task.started > 0 ? clock_text(seconds_of(task, run.time())) : "",
                task.totals.tokens() > 0 ? tokens_text(task.totals.tokens()) + " tokens" : "",
                task.totals.priced > 0 ? cost_text(task.totals) : "",
                task.landed ? task.landed->commit.substr(0, 7) : "",
                task.landed ? one_line(task.landed->pull_request) : "",
                status.word == "behind" ? one_line(some_of(awaited_by(task, run.state()))) : ""};
  std::erase(facts, "");
  Rows rows{{{one_line(task.id, 60) + " ", Tone::faint}, {one_line(task.title), Tone::strong}},
            {{std::string(status.word) + "  ", status.tone}, {join(facts, " · "), Tone::faint}}};
  if (task.held && status.needs_person) {
    const Rows advice = wrapped(next_step(*task.held), room.columns, Tone::cyan);
    Rows reason = wrapped(one_line(task.held->reason, 2 * room.columns), room.columns, Tone::bad);
    reason.resize(std::min(reason.size(), room.rows - std::min(room.rows, rows.size() + advice.size())));
    stack(rows, reason);
    stack(rows, advice);
  }
  return rows;
}

}  // namespace

Rows Monitor::frame(Size size) {
  const size_t columns = size.columns - 1;
  Rows rows = header(columns);
  const size_t free = size.rows - std::min(size.rows, rows.size() + 1);
  const size_t bottom = free < 14 ? 0 : std::min<size_t>(free / 4, 9);
  if (columns >= k_wide_enough_for_two) {
    const size_t left = std::min<size_t>(columns * 9 / 20, 70);
    const size_t right = columns - left - 3;
    stack(rows, side_by_side(task_pane({left, free - bottom}), detail_pane({right, free - bottom})));
    stack(rows, side_by_side(commit_pane({left, bottom}), activity_pane({right, bottom})));
  } else {
    const size_t commits = free < 30 ? 0 : 4;
    const size_t top = std::min(m_tasks.size() + 1, (free - bottom - commits) * 2 / 5);
    stack(rows, task_pane({columns, top}));
    stack(rows, detail_pane({columns, free - bottom - commits - top}));
    stack(rows, activity_pane({columns, bottom}));
    stack(rows, commit_pane({columns, commits}));
  }
  rows.resize(size.rows - 1);
  rows.push_back(fit(key_row(), columns));
  return rows;
}

Rows Monitor::header(size_t columns) const {
  const RunState& state = m_run.state();
  if (m_run.run_folder().empty()) {
    return wrapped("There has been no run here yet. One that starts will show here.", columns);
  }
  const RunStarted& run = state.run();
  const Glance glance(state, m_run.is_live());
  Rows rows{fit({badge_of(m_run),
                 {"  " + one_line(fmt::format("{} with {}", subject_of(run), run.engine))},
                 {"  " + one_line(run.folder), Tone::faint}},
                columns),
            total_row(glance, m_run.time(), columns, m_run.is_live())};
  if (!m_run.is_live()) {
    const RunVerdict verdict = verdict_on(state, false);
    rows.push_back(fit({{one_line(verdict.headline, 400), verdict.tone}}, columns));
  } else if (std::optional<Row> wait = wait_row(glance, m_run.time())) {
    rows.push_back(fit(std::move(*wait), columns));
  }
  return rows;
}

Rows Monitor::task_pane(Size size) {
  return pane({{"Tasks", Tone::strong}}, m_tasks.position(), m_tasks.rows({size.columns, inside(size)}), size);
}

Rows Monitor::detail_pane(Size size) {
  Row tabs;
  for (size_t i = 0; i < Detail::k_tab_names.size(); ++i) {
    tabs.push_back({fmt::format(" {} {} ", i + 1, Detail::k_tab_names.at(i)),
                    static_cast<Detail::Tab>(i) == m_detail.tab() ? Tone::reversed : Tone::faint});
  }
  const TaskRecord* task = m_tasks.selected();
  if (task == nullptr) {
    return pane(tabs, "", {}, size);
  }
  const Size room{size.columns, inside(size) / 2 + 1};
  Rows content = summary_of(*task, m_run, room);
  content.resize(std::min(content.size() + (size.rows > 14 ? 1 : 0), room.rows));
  const size_t height = inside(size) - std::min(inside(size), content.size());
  m_page = std::max<ptrdiff_t>(static_cast<ptrdiff_t>(height) - 1, 1);
  stack(content, m_detail.rows(*task, {size.columns, height}));
  return pane(tabs, m_detail.position(), std::move(content), size);
}

Rows Monitor::activity_pane(Size size) const {
  const auto shown = static_cast<ptrdiff_t>(std::min(inside(size), m_activity.size()));
  return pane({{"Activity", Tone::strong}}, "", {m_activity.end() - shown, m_activity.end()}, size);
}

Rows Monitor::commit_pane(Size size) const { return pane({{"Commits", Tone::strong}}, "", m_commits, size); }

Row Monitor::key_row() const {
  if (m_asks_to_stop) {
    return {{"Stop? y: when the running tasks have ended   !: now   other keys: no", Tone::warning}};
  }
  if (!m_message.empty()) {
    return {{one_line(m_message), Tone::warning}};
  }
  Row row;
  for (const auto& [key, meaning] :
       {std::pair("q", "quit"), std::pair("↑↓", "task"), std::pair("←→", "pane"),
        std::pair("p", m_run.state().steering() == "paused" ? "resume" : "pause"), std::pair("s", "stop"),
        std::pair("t", "retry"), std::pair("r", "reload"), std::pair("PgUp/Dn", "scroll")}) {
    row = std::move(row) + Row{{key, Tone::strong}, {fmt::format(" {}  ", meaning), Tone::faint}};
  }
  return row;
}

}  // namespace ralph
