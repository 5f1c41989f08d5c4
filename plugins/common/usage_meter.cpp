#include "usage_meter.hpp"

#include <algorithm>

namespace ralph {

bool has_tokens(const Usage& usage) { return (usage.input | usage.cache_read | usage.cache_write | usage.output) != 0; }

bool UsageMeter::count(std::string_view request_id, const Usage& usage) {
  if (!has_tokens(usage)) {
    return false;
  }
  Usage& counted = counted_for(request_id, usage.model);
  Usage& total = total_for(counted.model);
  bool changed = false;
  for (const auto tokens : {&Usage::input, &Usage::cache_read, &Usage::cache_write, &Usage::output}) {
    if (usage.*tokens > counted.*tokens) {
      total.*tokens += usage.*tokens - std::exchange(counted.*tokens, usage.*tokens);
      total.cost_usd.reset();
      changed = true;
    }
  }
  return changed;
}

Usage& UsageMeter::counted_for(std::string_view request_id, const std::string& model) {
  // Only the requests of subagents that run side by side are interleaved.
  constexpr size_t k_remembered = 64;
  const auto found = std::find_if(m_recent.begin(), m_recent.end(),
                                  [&](const Counted& counted) { return counted.request_id == request_id; });
  if (!request_id.empty() && found != m_recent.end()) {
    return found->usage;
  }
  m_recent.push_front({std::string(request_id), {.model = model}});
  if (m_recent.size() > k_remembered) {
    m_recent.pop_back();
  }
  return m_recent.front().usage;
}

Usage& UsageMeter::total_for(const std::string& model) {
  const auto found =
      std::find_if(m_totals.begin(), m_totals.end(), [&](const Usage& total) { return total.model == model; });
  return found != m_totals.end() ? *found : m_totals.emplace_back(Usage{.model = model});
}

}  // namespace ralph
