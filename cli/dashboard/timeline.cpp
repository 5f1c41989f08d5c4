#include "cli/dashboard/timeline.hpp"

#include <algorithm>

#include "cli/views/progress.hpp"

namespace ralph::dashboard {
namespace {

constexpr size_t k_most_spans = 900;
constexpr size_t k_most_spans_in_lane = 300;
constexpr int k_most_lanes = 1024;

void merge_short_spans(std::vector<Span>& lane, double shortest) {
  const auto is_short = [&](const Span& span) { return span.to > 0 && span.to - span.from < shortest; };
  std::vector<Span> merged;
  for (const Span& span : lane) {
    if (merged.empty() || !is_short(merged.back()) || !is_short(span) || span.from - merged.back().to > shortest) {
      merged.push_back(span);
    } else {
      merged.back().to = span.to;
      merged.back().steps += span.steps;
      merged.back().failures += span.failures;
    }
  }
  lane = std::move(merged);
}

double end_of(const Step& step, const TaskRecord& task, double if_running) {
  return step.ended > 0 ? step.ended : task.running ? if_running : task.ended;
}

}  // namespace

std::vector<std::vector<Span>> timeline_of(const RunState& state, double from, double to, bool is_live) {
  std::vector<std::vector<Span>> lanes(1);
  for (const TaskRecord& task : state.tasks()) {
    for (size_t index = 0; index < task.steps.size(); ++index) {
      const Step& step = task.steps[index];
      const double ended = end_of(step, task, is_live ? 0 : to);
      if (ended == 0 || ended >= from) {
        const size_t lane = std::clamp(step.slot, 1, k_most_lanes) - 1;
        lanes.resize(std::max(lanes.size(), lane + 1));
        lanes[lane].push_back({step.started, ended, 1, has_failed(step) ? 1U : 0U, &task, index});
      }
    }
  }
  const size_t most = std::clamp<size_t>(k_most_spans / lanes.size(), 1, k_most_spans_in_lane);
  for (std::vector<Span>& lane : lanes) {
    std::ranges::sort(lane, {}, &Span::from);
    if (lane.size() > most) {
      merge_short_spans(lane, 2 * (to - from) / static_cast<double>(most));
    }
  }
  return lanes;
}

}  // namespace ralph::dashboard
