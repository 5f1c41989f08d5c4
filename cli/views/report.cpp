#include "cli/views/report.hpp"

#include <algorithm>

#include "cli/views/activity.hpp"
#include "cli/views/event_text.hpp"
#include "system/clock.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

std::string spending_of(const Totals& totals) {
  if (totals.tokens() == 0 && totals.priced == 0) {
    return {};
  }
  return fmt::format("{} tokens, {}{}", tokens_text(totals.tokens()), totals.priced == 0 ? "cost " : "",
                     cost_text(totals));
}

std::string facts_about(const TaskRecord& task, double time) {
  Strings facts{task.landed ? task.landed->commit.substr(0, 7) : "",
                task.started > 0 ? duration_text(seconds_of(task, time)) : "from an earlier run",
                task.attempt > 1 ? count_of(task.attempt, "attempt") : "", spending_of(task.totals)};
  std::erase(facts, "");
  return join(facts, ", ");
}

// The last lines of the last fenced block in what the next attempt is told.
std::string evidence_in(std::string_view failure) {
  constexpr ptrdiff_t k_most_lines = 5;
  Strings block;
  bool is_inside = false;
  for (const std::string_view line : split(failure, '\n')) {
    if (line.starts_with("```") && line.find_first_not_of('`') == std::string_view::npos) {
      is_inside = !is_inside;
      block.resize(is_inside ? 0 : block.size());
    } else if (is_inside && !trim(line).empty()) {
      block.push_back(one_line(line));
    }
  }
  block.erase(block.begin(), block.end() - std::min(std::ssize(block), k_most_lines));
  return join(block, "\n");
}

Report::Entry entry_for(const TaskRecord& task, const RunState& state, bool is_live) {
  Report::Entry entry{one_line(task.id), one_line(task.title), status_of(task, state, is_live),
                      facts_about(task, is_live ? epoch_seconds() : state.last_event())};
  if (task.running && is_live) {
    const Activity activity = activity_of(task, state);
    entry.reason =
        one_line(fmt::format("{}{}{}", activity.label, activity.subject.empty() ? "" : ": ", activity.subject));
  } else if (task.landed) {
    entry.reason = one_line(task.landed->pull_request);
  } else if (task.undone) {
    entry.next = "It is open again, so the next run redoes it.";
  } else if (task.requeued && is_live) {
    entry.next = "It starts again when a slot is free.";
  } else if (task.held && !task.running && (task.held->hold != Hold::interrupted || !task.held->branch.empty())) {
    entry.reason = one_line(task.held->reason, 600);
    entry.evidence = task.held->hold == Hold::failed ? evidence_in(task.held->failure) : "";
    entry.next = next_step(*task.held);
  }
  return entry;
}

// What needs a person comes last, where it is still on the screen.
std::vector<Report::Section> sections_of(const RunState& state, bool is_live, size_t most_landed) {
  std::vector<Report::Section> sections{{"Landed"}, {"Running"}, {"Unfinished"}, {"Failed"}, {"Waiting for you"}};
  std::vector<const TaskRecord*> landed;
  for (const TaskRecord& task : state.tasks()) {
    if (task.landed && !task.running) {
      landed.push_back(&task);
    } else if (task.started > 0 || task.undone || (task.held && task.is_open())) {
      Report::Entry entry = entry_for(task, state, is_live);
      const size_t place = entry.status.needs_person ? (task.held->hold == Hold::failed ? 3 : 4)
                           : task.running && is_live ? 1
                                                     : 2;
      sections[place].entries.push_back(std::move(entry));
    }
  }
  std::ranges::stable_sort(landed, {}, &TaskRecord::ended);
  sections[0].left_out = landed.size() - std::min(landed.size(), most_landed);
  for (const TaskRecord* task : std::span(landed).subspan(sections[0].left_out)) {
    sections[0].entries.push_back(entry_for(*task, state, is_live));
  }
  std::erase_if(sections, [](const Report::Section& section) { return section.entries.empty(); });
  return sections;
}

void add_totals(Report& report, const RunState& state, double time) {
  const Totals& all = state.totals();
  report.totals.push_back(fmt::format("Time: {} ({} of agents' time)", duration_text(time - state.started()),
                                      duration_text(all.agent_seconds)));
  if (!spending_of(all).empty()) {
    report.totals.push_back(fmt::format("Tokens: {} input, {} read from cache, {} written to it, {} output. Cost: {}",
                                        tokens_text(all.input), tokens_text(all.cache_read),
                                        tokens_text(all.cache_write), tokens_text(all.output), cost_text(all)));
  }
  for (const auto& [model, totals] : state.totals_by_model()) {
    if (!model.empty()) {
      report.models.push_back(fmt::format("{}: {}", one_line(model), spending_of(totals)));
    }
  }
}

Strings warnings_about(const RunState& state, bool is_live) {
  Strings warnings;
  const auto is_unchecked = [](const TaskRecord& task) { return task.landed && !task.landed->checked; };
  if (const size_t unchecked = std::ranges::count_if(state.tasks(), is_unchecked); unchecked > 0) {
    warnings.push_back(
        fmt::format("No passing check covered {}. Name one with --check, or under `checks:` in .ralph/config.yaml.",
                    count_of(unchecked, "landed task")));
  }
  if (const std::optional<WaitStarted> wait = wait_at(state, epoch_seconds()); wait && is_live) {
    warnings.push_back(describe({epoch_seconds(), *wait}, state).value().text);
  }
  return warnings;
}

std::string what_next(const RunState& state, bool is_live) {
  if (is_live) {
    return state.steering() == "paused" ? "`ralph resume` goes on." : "watch it with `ralph monitor` or `ralph serve`.";
  }
  const auto is_untouched = [&](const TaskRecord& task) {
    return task.is_open() && task.started == 0 && !task.held && state.is_in_scope(task);
  };
  const size_t untouched = std::ranges::count_if(state.tasks(), is_untouched);
  if (state.ended() && state.ended()->ending == Ending::incomplete && state.ended()->reason.empty() && untouched > 0) {
    return fmt::format("{} could not start; `ralph tasks` shows what each waits for.", count_of(untouched, "task"));
  }
  if (state.open() > 0 && !state.run().only.empty() && state.ended() && state.ended()->ending == Ending::finished) {
    return "that was a part of the backlog. A run without --task does the rest.";
  }
  if (state.open() > 0) {
    const bool needs_attention = state.ended() && state.ended()->exit_status == 1;
    return fmt::format("{}run the same command to carry on.", needs_attention ? "deal with the above, then " : "");
  }
  const auto is_on_target = [&](const TaskRecord& task) {
    return !task.landed || task.landed->branch == state.run().target;
  };
  const bool is_one_branch = !state.run().upstream.empty() || std::ranges::all_of(state.tasks(), is_on_target);
  if (state.landed() == 0) {
    return {};
  }
  return is_one_branch
             ? fmt::format("look over the work with `git log --stat -{} {}`. `ralph undo TASK` takes one back.",
                           state.landed(), shell_quoted({target_of(state.run())}))
             : fmt::format(
                 "look over the work with `git log --stat -{} --branches='ralph/*'`. Each task has a branch of its "
                 "own.",
                 state.landed());
}

}  // namespace

Report report_on(const RunState& state, bool is_live, size_t most_landed) {
  is_live = is_live && !state.ended();
  Report report{.subject = fmt::format("{} in {}, started {}", subject_of(state.run()), state.run().folder,
                                       local_time(state.started(), "%Y-%m-%d %H:%M")),
                .verdict = verdict_on(state, is_live),
                .sections = sections_of(state, is_live, most_landed),
                .warnings = warnings_about(state, is_live),
                .next = what_next(state, is_live)};
  add_totals(report, state, is_live ? epoch_seconds() : state.last_event());
  return report;
}

}  // namespace ralph
