#include "cli/dashboard/page_json.hpp"

#include <nlohmann/json.hpp>

#include "cli/dashboard/graph.hpp"
#include "cli/dashboard/timeline.hpp"
#include "cli/views/activity.hpp"
#include "system/text.hpp"

namespace ralph::dashboard {
namespace {

using Value = nlohmann::json;

constexpr size_t k_most_alerts = 5;
constexpr size_t k_most_links = 30;
constexpr size_t k_longest_reason = 600;

std::string text_of(const Value& value) { return value.dump(-1, ' ', false, Value::error_handler_t::replace); }

template <class Items, class Convert>
Value array_of(const Items& items, Convert convert) {
  Value array = Value::array();
  for (const auto& item : items) {
    array.push_back(convert(item));
  }
  return array;
}

std::string_view name_of(Tone tone) {
  constexpr std::array<std::string_view, 10> k_names{"plain", "faint", "strong",  "good", "warning",
                                                     "bad",   "cyan",  "magenta", "blue", "strong"};
  return k_names.at(static_cast<size_t>(tone));
}

std::string known_cost(const Totals& totals) { return totals.priced > 0 ? cost_text(totals) : ""; }

Value status_value(const TaskStatus& status) {
  return {{"word", status.word}, {"symbol", status.symbol}, {"tone", name_of(status.tone)}};
}

Value row_value(const Follower& run, const TaskRecord& task) {
  const bool is_ticking = task.running && run.is_live();  // Its time would go stale in a list.
  return {{"id", task.id},
          {"name", one_line(task.id, 60)},
          {"title", one_line(task.title, 300)},
          {"status", status_value(status_of(task, run.state(), run.is_live()))},
          {"attempt", task.attempt},
          {"time", task.started > 0 && !is_ticking ? duration_text(seconds_of(task, run.time())) : ""},
          {"cost", known_cost(task.totals)}};
}

Value activity_value(const Activity& activity) {
  return {{"label", activity.label}, {"tone", name_of(activity.tone)}, {"subject", one_line(activity.subject)}};
}

// Words and commands in turn. An id with a backtick could pass off its own text as a command, so then it is all words.
Strings advice_on(const TaskHeld& held) {
  const std::string advice = next_step(held);
  if ((held.task + held.branch).find('`') != std::string::npos) {
    return {advice};
  }
  const std::vector<std::string_view> pieces = split(advice, '`');
  return {pieces.begin(), pieces.end()};
}

Value full_row_value(const Follower& run, const TaskRecord& task) {
  Value row = row_value(run, task);
  if (task.running && run.is_live()) {
    row["slot"] = task.slot;
    row["time"] = duration_text(std::floor(seconds_of(task, run.time())));
    row["activity"] = activity_value(activity_of(task, run.state()));
  } else if (const TaskHeld* held = hold_of(task, run.is_live())) {
    row["held"] = {{"reason", one_line(held->reason, k_longest_reason)}, {"advice", advice_on(*held)}};
  }
  return row;
}

Value progress_value(const Follower& run) {
  const Progress progress = progress_of(run.state(), run.is_live());
  Value value{{"done", progress.done},
              {"total", progress.total},
              {"running", run.is_live() ? progress.running : 0},
              {"queued", progress.queued},
              {"needsPerson", progress.needs_person}};
  if (progress.ends) {
    value["eta"] = {{"at", *progress.ends}, {"left", time_left(*progress.ends, run.time())}};
  }
  return value;
}

Value alerts_value(const Follower& run, const std::vector<ListedTask>& tasks) {
  Value shown = Value::array();
  size_t count = 0;
  for (const ListedTask& task : tasks) {
    if (task.status.needs_person && ++count <= k_most_alerts) {
      shown.push_back(full_row_value(run, *task.record));
    }
  }
  return {{"count", count}, {"tasks", std::move(shown)}};
}

Value span_value(const Span& span) {
  Value value{{"from", span.from},
              {"to", span.to},
              {"failed", static_cast<double>(span.failures) / static_cast<double>(span.steps)}};
  if (span.steps > 1) {
    value["kind"] = "many";
    value["label"] = "";
    value["hint"] = fmt::format("{} steps, {} failed", span.steps, span.failures);
    return value;
  }
  const Step& step = span.task->steps[span.step];
  value["kind"] = step.is_check ? "check" : "agent";
  value["task"] = span.task->id;
  value["step"] = span.step;
  value["label"] = one_line(step.is_check ? step.name : span.task->id, 60);
  value["hint"] = one_line(fmt::format("{}, attempt {}: {} {}", span.task->id, step.attempt, step.name,
                                       step.failure.empty() ? step.result : "(" + step.failure + ")"));
  return value;
}

Value timeline_value(const Follower& run, double seconds) {
  const double from = std::max(run.state().started(), seconds > 0 ? run.time() - seconds : 0);
  return array_of(timeline_of(run.state(), from, run.time(), run.is_live()),
                  [](const std::vector<Span>& lane) { return array_of(lane, span_value); });
}

Value graph_value(const Follower& run, std::vector<ListedTask> tasks) {
  std::stable_partition(tasks.begin(), tasks.end(), [](const ListedTask& task) { return task.record->running; });
  const Graph graph = graph_of(tasks, run.state());
  const auto node_value = [&](const Node& node) -> Value {
    return {
        {"task", row_value(run, *node.task.record)}, {"column", node.column}, {"row", node.row}, {"needs", node.needs}};
  };
  return {{"nodes", array_of(graph.nodes, node_value)}, {"linked", graph.linked}, {"tasks", tasks.size()}};
}

// In dollars, or in tokens if nothing had a price.
Value spending_value(const RunState& state, const History& history) {
  const bool is_priced = state.totals().priced_usd > 0;
  const auto point_value = [&](const Spending& point) -> Value {
    return {{"time", point.time},
            {"amount", is_priced ? point.usd : static_cast<double>(point.tokens)},
            {"text", is_priced ? cost_text({.priced_usd = point.usd}) : tokens_text(point.tokens)}};
  };
  return {{"unit", is_priced ? "Cost" : "Tokens"},
          {"points",
           is_priced || state.totals().tokens() > 0 ? array_of(history.spending(), point_value) : Value::array()}};
}

Value feed_value(const FeedEntry& entry) {
  return {{"number", entry.number},
          {"time", entry.time},
          {"task", entry.task},
          {"text", one_line(entry.text.text, k_longest_reason)},
          {"tone", name_of(entry.text.tone)}};
}

Value step_value(const Follower& run, const TaskRecord& task, const Step& step) {
  const double ended = step.ended > 0 ? step.ended : task.running ? run.time() : task.ended;
  return {{"isCheck", step.is_check},
          {"name", one_line(step.name)},
          {"what", one_line(step.what)},
          {"attempt", step.attempt},
          {"status", status_value(status_of(step, task, run.is_live()))},
          {"failure", one_line(step.failure, k_longest_reason)},
          {"time", duration_text(std::max(ended - step.started, 0.0))},
          {"cost", step.priced_usd > 0 ? cost_text({.priced_usd = step.priced_usd}) : ""}};
}

Value dependencies_value(const Follower& run, const TaskRecord& task) {
  Value rows = Value::array();
  for (const std::string& id : task.depends_on) {
    if (const TaskRecord* other = run.state().find(id); other != nullptr && rows.size() < k_most_links) {
      rows.push_back(row_value(run, *other));
    }
  }
  return rows;
}

}  // namespace

std::string overview_json(const Follower& run, const fs::path& project) {
  const RunState& state = run.state();
  const RunStarted& start = state.run();
  const RunVerdict verdict = verdict_on(state, run.is_live());
  Value value{
      {"run", run.run_folder().empty() ? "" : short_hash(fmt::format("{} {}", run.run_folder().string(), start.pid))},
      {"version", fmt::format("{} {}", state.revision(), run.is_live())},
      {"isLive", run.is_live()},
      {"project", one_line((start.folder.empty() ? project : fs::path(start.folder)).filename().string())},
      {"subject", start.run.empty() ? "" : one_line(subject_of(start))},
      {"engine", one_line(start.engine + (start.model.empty() ? "" : ":" + start.model))},
      {"verdict",
       {{"word", verdict.word},
        {"headline", one_line(verdict.headline, k_longest_reason)},
        {"tone", name_of(verdict.tone)}}},
      {"started", state.started()},
      {"now", run.time()},
      {"elapsed", duration_text(run.time() - state.started())},
      {"agentTime", duration_text(state.totals().agent_seconds)},
      {"cost", cost_text(state.totals())},
      {"tokens", tokens_text(state.totals().tokens())},
      {"progress", progress_value(run)},
      {"slots", start.slots},
      {"running", array_of(run.is_live() ? state.running() : std::vector<const TaskRecord*>(),
                           [&](const TaskRecord* task) { return full_row_value(run, *task); })}};
  if (const std::optional<WaitStarted> wait = wait_at(state, run.time()); wait && run.is_live()) {
    value["wait"] = {{"reason", one_line(wait->engine + ": " + wait->reason)},
                     {"fallback", one_line(wait->fallback)},
                     {"until", wait->until},
                     {"left", duration_text(std::ceil(wait->until - run.time()))}};
  }
  return text_of(value);
}

std::string board_json(const Follower& run, const History& history, double seconds) {
  const std::vector<ListedTask> tasks = tasks_by_urgency(run.state(), run.is_live());
  return text_of({{"alerts", alerts_value(run, tasks)},
                  {"lanes", timeline_value(run, seconds)},
                  {"graph", graph_value(run, tasks)},
                  {"spending", spending_value(run.state(), history)},
                  {"feed", array_of(history.feed(), feed_value)}});
}

std::string list_json(const Follower& run, const TaskQuery& query) {
  const TaskPage page = page_of(tasks_by_urgency(run.state(), run.is_live()), query);
  const auto count_value = [](const auto& entry) -> Value {
    return {{"status", status_value(entry.first)}, {"count", entry.second}};
  };
  return text_of({{"counts", array_of(page.counts, count_value)},
                  {"rows", array_of(page.rows, [&](const ListedTask& task) { return row_value(run, *task.record); })},
                  {"page", page.page},
                  {"pages", page.pages}});
}

std::string task_json(const Follower& run, const TaskRecord& task) {
  Value value = full_row_value(run, task);
  value["revision"] = task.revision;
  value["tokens"] = task.totals.tokens() > 0 ? tokens_text(task.totals.tokens()) : "";
  value["dependencies"] = dependencies_value(run, task);
  value["steps"] = array_of(task.steps, [&](const Step& step) { return step_value(run, task, step); });
  if (task.landed) {
    value["landed"] = {{"commit", one_line(task.landed->commit.substr(0, 7))},
                       {"branch", one_line(task.landed->branch)},
                       {"pullRequest", one_line(task.landed->pull_request)}};
  }
  return text_of(value);
}

std::string log_json(const LogPiece& piece) {
  return text_of({{"from", piece.from}, {"to", piece.to}, {"text", piece.text}});
}

}  // namespace ralph::dashboard
