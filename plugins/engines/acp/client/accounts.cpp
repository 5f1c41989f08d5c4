#include "accounts.hpp"

#include <algorithm>

#include "common/event_parser.hpp"

namespace ralph::acp {
namespace {

// Gemini CLI splits input and output by model, but not cached tokens and thoughts. Those go to the model with the most
// input: the others only route and summarise.
std::vector<Usage> split_by_model(Usage total, Json model_usage) {
  std::vector<Usage> shares;
  for (const Json entry : model_usage.items()) {
    shares.push_back({.model = std::string(entry["model"].text()),
                      .input = entry["token_count"]["input_tokens"].count(),
                      .output = entry["token_count"]["output_tokens"].count()});
  }
  if (shares.empty()) {
    return {total};
  }
  const auto largest = std::max_element(shares.begin(), shares.end(),
                                        [](const Usage& left, const Usage& right) { return left.input < right.input; });
  total.model = largest->model;
  shares.erase(largest);
  for (const Usage& share : shares) {
    total.input -= std::min(total.input, share.input);
    total.output -= std::min(total.output, share.output);
  }
  shares.insert(shares.begin(), total);
  return shares;
}

}  // namespace

void Accounts::on_update(Json update) {
  if (m_meter.count("", read_tokens(update["_meta"]["usage"]))) {
    report();
  }
  // An agent that has no price for its model says 0.
  const Json cost = update["cost"];
  if (cost["currency"].text() == "USD" && cost["amount"].number() > 0) {
    m_cost_usd = cost["amount"].number();
    report();
  }
}

void Accounts::on_result(Json result) {
  // A part of the tokens would pass for all of them, and be priced too low.
  if (const Usage total = read_tokens(result["usage"]); has_tokens(total) && !m_dialect.counts_last_request_only) {
    m_meter.replace(split_by_model(total, result["_meta"]["quota"]["model_usage"]));
    report();
  }
}

// Whether input holds the cached tokens, and output the thoughts, shows in what the total has beyond those two.
Usage Accounts::read_tokens(Json counts) const {
  Usage usage{.model = m_models.current_name(),
              .input = counts["inputTokens"].count(),
              .cache_read = counts["cachedReadTokens"].count(),
              .cache_write = counts["cachedWriteTokens"].count(),
              .output = counts["outputTokens"].count()};
  const uint64_t thoughts = counts["thoughtTokens"].count();
  const uint64_t beyond = counts["totalTokens"].count() - usage.input - usage.output;
  const bool thoughts_included = beyond == 0 || beyond == usage.cache_read + usage.cache_write;
  if (!thoughts_included || m_dialect.output_lacks_thoughts) {
    usage.output += thoughts;
  }
  const bool cache_included = beyond == 0 || (beyond == thoughts && !thoughts_included);
  return cache_included ? without_cached_input(usage) : usage;
}

void Accounts::report() {
  std::vector<Usage> totals = m_meter.totals();
  if (m_cost_usd) {
    if (totals.empty()) {
      totals.push_back({.model = m_models.current_name()});
    }
    // The figure is for the whole session.
    for (Usage& total : totals) {
      total.cost_usd = 0;
    }
    totals.front().cost_usd = m_cost_usd;
  }
  m_session.usage(totals);
}

}  // namespace ralph::acp
