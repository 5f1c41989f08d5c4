#include "cli/dashboard/history.hpp"

namespace ralph::dashboard {
namespace {

constexpr size_t k_longest_feed = 100;
constexpr size_t k_most_points = 200;

std::string task_of(const Event& event) {
  return std::visit(
      [](const auto& body) {
        if constexpr (requires { body.task; }) {
          return body.task;
        } else {
          return std::string();
        }
      },
      event.body);
}

}  // namespace

void History::observe(const Event& event, const RunState& state) {
  if (std::holds_alternative<RunStarted>(event.body)) {
    *this = {};
  } else if (std::holds_alternative<AgentEnded>(event.body)) {
    m_spending.push_back({event.time, state.totals().priced_usd, state.totals().tokens()});
  }
  if (std::optional<EventText> text = describe(event, state); text && !text->is_detail) {
    m_feed.push_front({state.revision(), event.time, task_of(event), std::move(*text)});
    m_feed.resize(std::min(m_feed.size(), k_longest_feed));
  }
}

std::vector<Spending> History::spending() const {
  const size_t count = std::min(m_spending.size(), k_most_points);
  std::vector<Spending> points;
  for (size_t point = 1; point <= count; ++point) {
    points.push_back(m_spending[point * m_spending.size() / count - 1]);
  }
  return points;
}

}  // namespace ralph::dashboard
