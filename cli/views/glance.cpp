#include "cli/views/glance.hpp"

#include <algorithm>
#include <cmath>

#include "cli/views/event_text.hpp"
#include "system/clock.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

std::string_view spinner_at(double time) {
  constexpr std::array<std::string_view, 10> k_frames{"⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"};
  return k_frames.at(static_cast<size_t>(time * 8) % k_frames.size());
}

constexpr size_t k_narrow = 60;

Tone colour_of_slot(int slot) {
  constexpr std::array k_colours{Tone::blue, Tone::cyan, Tone::magenta, Tone::warning, Tone::good};
  return k_colours.at(static_cast<size_t>(slot) % k_colours.size());
}

Row slot_row(const BusySlot& busy, double now, size_t id_width, size_t columns) {
  const Activity& activity = busy.activity;
  Row row{{"● ", colour_of_slot(busy.slot)},
          {std::string(spinner_at(now)) + " ", Tone::cyan},
          {fit(activity.label, columns < k_narrow ? activity.label.size() + 1 : k_widest_activity), activity.tone},
          {fit(busy.task, id_width) + " ", Tone::strong},
          {busy.title}};
  const Row right{{busy.attempt > 1 || (busy.attempt == 1 && columns >= 100)
                       ? fmt::format("  {} {}", columns < k_narrow ? "try" : "attempt", busy.attempt)
                       : "",
                   busy.attempt > 1 ? Tone::warning : Tone::faint},
                  {fmt::format(" {:>5}", clock_text(now - busy.started)), Tone::faint}};
  if (!activity.subject.empty() && columns_of(row) + columns_of(right) + 10 < columns) {
    row.push_back({"  " + one_line(activity.subject), Tone::faint});
  }
  return justified(std::move(row), right, columns);
}

Row bar_of(const Progress& progress, size_t cells) {
  const auto repeated = [](std::string_view cell, size_t times) { return join(Strings(times, std::string(cell)), ""); };
  const size_t total = std::max<size_t>(progress.total, 1);
  const size_t done = cells * progress.done / total;
  const size_t stuck = std::min(cells - done, (cells * progress.needs_person + total - 1) / total);
  return {{repeated("█", done), Tone::good},
          {repeated("▓", stuck), Tone::bad},
          {repeated("░", cells - done - stuck), Tone::faint}};
}

// Most important first, since those at the end are left out on a narrow terminal.
Row facts_of(const Glance& glance, double now, bool is_live) {
  const Progress& progress = glance.progress;
  Row facts;
  if (is_live && glance.steering != "running") {
    facts.push_back({glance.steering, Tone::warning});
  }
  if (progress.needs_person > 0) {
    facts.push_back(
        {fmt::format("{} need{} you", progress.needs_person, progress.needs_person == 1 ? "s" : ""), Tone::bad});
  }
  if (is_live) {
    facts.push_back({fmt::format("{} queued", progress.queued)});
  }
  if (glance.totals.priced > 0) {
    facts.push_back({cost_text(glance.totals)});
  }
  if (is_live && progress.ends) {
    facts.push_back({"ETA " + time_left(*progress.ends, now)});
  }
  facts.push_back({clock_text(now - glance.started) + (is_live ? " so far" : " in all"), Tone::faint});
  return facts;
}

}  // namespace

Glance::Glance(const RunState& state, bool is_live)
    : slots(state.run().slots),
      progress(progress_of(state, is_live)),
      totals(state.totals()),
      started(state.started()),
      steering(state.steering()),
      wait(state.wait()) {
  for (const TaskRecord* task : state.running()) {
    Strings recent;
    for (const ToolCalled& call : task->tools) {
      recent.push_back(one_line(call.name + " " + call.subject, 48));
    }
    busy.push_back({task->slot, one_line(task->id, 60), one_line(task->title), task->attempt, task->started,
                    activity_of(*task, state), std::move(recent), task->revision});
  }
}

std::string clock_text(double seconds) {
  const auto whole = static_cast<long>(std::max(seconds, 0.0));
  return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                      : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

Row total_row(const Glance& glance, double now, size_t columns, bool is_live) {
  Row row = bar_of(glance.progress, std::min<size_t>(columns / 5, 30));
  row.push_back({fmt::format(" {}/{}", glance.progress.done, glance.progress.total), Tone::strong});
  for (const Span& fact : facts_of(glance, now, is_live)) {
    if (const Row longer = row + Row{{" · ", Tone::faint}, fact}; columns_of(longer) <= columns) {
      row = longer;
    }
  }
  return fit(std::move(row), columns);
}

std::optional<Row> wait_row(const Glance& glance, double now) {
  if (!glance.wait || glance.wait->until <= now) {
    return std::nullopt;
  }
  const WaitStarted& wait = *glance.wait;
  return Row{{fmt::format("◷ {} until {} is back", clock_text(std::ceil(wait.until - now)), one_line(wait.engine)),
              Tone::warning},
             {fmt::format(" at {}{}: {}", local_time(wait.until, "%H:%M"),
                          wait.fallback.empty() ? "" : fmt::format(" ({} meanwhile)", one_line(wait.fallback)),
                          one_line(wait.reason)),
              Tone::faint}};
}

Rows footer_rows(const Glance& glance, double now, Size size) {
  const size_t columns = size.columns - 1;  // Writing in the last one would move the cursor.
  size_t id_width = 0;
  for (const BusySlot& busy : glance.busy) {
    id_width = std::max(id_width, std::min(columns_of(busy.task), columns / 4));
  }
  Rows rows;
  for (const BusySlot& busy : glance.busy) {
    rows.push_back(slot_row(busy, now, id_width, columns));
  }
  if (const size_t idle = glance.slots - std::min(glance.slots, rows.size()); idle > 0 && glance.slots > 1) {
    rows.push_back(fit({{"○   " + count_of(idle, "idle slot"), Tone::faint}}, columns));
  }
  const size_t room = std::max<size_t>(size.rows, 5) - 4;
  if (rows.size() > room) {
    rows.resize(room);
    rows.back() = fit({{fmt::format("    {} more running", glance.busy.size() - room + 1), Tone::faint}}, columns);
  }
  if (std::optional<Row> wait = wait_row(glance, now)) {
    rows.push_back(fit(std::move(*wait), columns));
  }
  rows.push_back(total_row(glance, now, columns));
  rows.erase(rows.begin(), rows.end() - static_cast<ptrdiff_t>(std::min(rows.size(), size.rows - 1)));
  return rows;
}

}  // namespace ralph
