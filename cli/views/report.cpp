#include "cli/views/report.hpp"

#include <algorithm>

#include "cli/views/event_text.hpp"
#include "cli/views/progress.hpp"
#include "system/clock.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr size_t k_most_landed_rows = 50;

std::string spending_of(const Totals& totals) {
  if (totals.tokens() == 0 && totals.priced == 0) {
    return {};
  }
  return fmt::format("{} tokens, {}{}", tokens_text(totals.tokens()), totals.priced == 0 ? "cost " : "",
                     cost_text(totals));
}

std::string outcome_of(const TaskRecord& task) {
  if (task.landed) {
    return task.landed->checked ? "landed" : "unchecked";
  }
  return task.running ? "running" : task.held ? std::string(word_for(task.held->hold)) : "open";
}

void print_task(const TaskRecord& task, size_t id_width, double now) {
  const Tone tone = task.landed                                                          ? Tone::good
                    : task.running || !task.held || task.held->hold == Hold::interrupted ? Tone::warning
                                                                                         : Tone::bad;
  print("  " + fit(outcome_of(task), 12), tone);
  print(fmt::format("{}  {}", fit(task.id, id_width), fit(task.title, 40)));
  Strings facts;
  if (task.started > 0) {
    facts.push_back(duration_text((task.running ? now : task.ended) - task.started));
  }
  if (task.attempt > 1) {
    facts.push_back(count_of(task.attempt, "attempt"));
  }
  facts.push_back(spending_of(task.totals));
  std::erase(facts, "");
  print_line("  " + join(facts, ", "), Tone::faint);
  if (task.landed && !task.landed->pull_request.empty()) {
    print_line("      " + one_line(task.landed->pull_request));
  }
  if (task.held && !task.running && (task.held->hold != Hold::interrupted || !task.held->branch.empty())) {
    print_line("      " + one_line(task.held->reason, 600));
    print_line("      " + next_step(*task.held), Tone::faint);
  }
}

void print_tasks(const RunState& state, double now) {
  std::vector<const TaskRecord*> rows;
  size_t id_width = 0;
  size_t hidden = state.landed() - std::min(state.landed(), k_most_landed_rows);
  if (hidden > 0) {
    print_line(fmt::format("  ({} more landed; `ralph status --json` lists all)", hidden), Tone::faint);
  }
  for (const TaskRecord& task : state.tasks()) {
    if (task.landed && hidden > 0) {
      --hidden;
    } else if (task.started > 0 || (task.held && task.is_open())) {
      rows.push_back(&task);
      id_width = std::clamp<size_t>(columns_of(task.id), id_width, 28);
    }
  }
  std::stable_partition(rows.begin(), rows.end(), [](const TaskRecord* task) { return task->landed.has_value(); });
  for (const TaskRecord* task : rows) {
    print_task(*task, id_width, now);
  }
}

void print_totals(const RunState& state, double now) {
  print_line(fmt::format("Time: {} ({} of agents' time)", duration_text(now - state.started()),
                         duration_text(state.totals().agent_seconds)));
  const Totals& all = state.totals();
  if (!spending_of(all).empty()) {
    print_line(fmt::format("Tokens: {} input, {} read from cache, {} written to it, {} output. Cost: {}",
                           tokens_text(all.input), tokens_text(all.cache_read), tokens_text(all.cache_write),
                           tokens_text(all.output), cost_text(all)));
  }
  for (const auto& [model, totals] : state.totals_by_model()) {
    if (!model.empty()) {
      print_line(fmt::format("  {}: {}", one_line(model), spending_of(totals)), Tone::faint);
    }
  }
}

void print_advice(const RunState& state, bool is_live) {
  const auto is_unchecked = [](const TaskRecord& task) { return task.landed && !task.landed->checked; };
  if (const size_t unchecked = std::ranges::count_if(state.tasks(), is_unchecked); unchecked > 0) {
    print_line(
        fmt::format("No passing check covered {}. Name one with --check, or under `checks:` in .ralph/config.yaml.",
                    count_of(unchecked, "landed task")),
        Tone::warning);
  }
  const auto is_untouched = [](const TaskRecord& task) { return task.is_open() && task.started == 0 && !task.held; };
  const size_t untouched = std::ranges::count_if(state.tasks(), is_untouched);
  if (is_live) {
    return;
  }
  if (state.ended() && state.ended()->ending == Ending::incomplete && state.ended()->reason.empty() && untouched > 0) {
    print_line(
        fmt::format("Next: {} could not start; `ralph tasks` shows what each waits for.", count_of(untouched, "task")));
  } else if (state.open() > 0) {
    const bool needs_attention = state.ended() && state.ended()->exit_status == 1;
    print_line(
        fmt::format("Next: {}run the same command to carry on.", needs_attention ? "deal with the above, then " : ""));
  } else if (state.landed() > 0) {
    print_line(fmt::format("Next: look over the work with `git log --stat -{} {}`.", state.landed(),
                           std::ranges::all_of(state.tasks(),
                                               [&](const TaskRecord& task) {
                                                 return !task.landed || task.landed->branch == state.run().target;
                                               })
                               ? shell_quoted({state.run().target})
                               : "--branches='ralph/*'"));
  }
}

}  // namespace

void print_report(const RunState& state, bool is_live) {
  const double now = is_live && !state.ended() ? epoch_seconds() : state.last_event();
  const Verdict verdict = verdict_on(state, is_live);
  print_line(verdict.headline, verdict.tone);
  print_tasks(state, now);
  print_totals(state, now);
  print_advice(state, is_live && !state.ended());
}

}  // namespace ralph
