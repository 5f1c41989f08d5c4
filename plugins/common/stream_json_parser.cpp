#include "stream_json_parser.hpp"

#include <algorithm>
#include <array>

namespace ralph {
namespace {

uint64_t count_under_any(Json counts, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (const Json count = counts[key]) {
      return count.count();
    }
  }
  return 0;
}

std::string error_text(Json result) {
  std::string listed;
  for (const Json error : result["errors"].items()) {
    listed.append(listed.empty() ? "" : "; ").append(error.text());
  }
  // Beside any of the others, `result` holds the model's words.
  const std::array texts{std::string_view(listed), result["error"].text(), result["error"]["message"].text()};
  for (const std::string_view text : texts) {
    if (!text.empty()) {
      return std::string(text);
    }
  }
  const std::string_view subtype = result["subtype"].text();
  return std::string(subtype.starts_with("error") ? subtype : result["result"].text());
}

}  // namespace

void StreamJsonParser::line(std::string_view text, Session& session) {
  // Tool results and fragments of messages are nearly all of the stream, and nothing in them is used.
  if (!text.starts_with(R"({"type":"user")")
      && !text.starts_with(R"({"type":"stream_event","event":{"type":"content_block_)")) {
    EventParser::line(text, session);
  }
}

void StreamJsonParser::event(std::string_view type, Json event, Session& session) {
  if (type == "assistant") {
    on_assistant(event, session);
  } else if (type == "stream_event") {
    on_stream_event(event["event"], session);
  } else if (type == "result") {
    on_result(event, session);
  } else if (type == "system" && event["subtype"].text() == "init") {
    if (m_has_result) {  // Background work has started another turn.
      resume(session);
    }
    m_model = event["model"].text();
  } else if (type == "rate_limit_event") {
    const Json limit = event["rate_limit_info"];
    const bool rejected = limit["status"].text() == "rejected" && !limit["isUsingOverage"].is_true();
    m_limited_until = rejected ? std::optional(static_cast<int64_t>(limit["resetsAt"].count())) : std::nullopt;
  }
}

void StreamJsonParser::on_assistant(Json event, Session& session) {
  resume(session);
  const Json message = event["message"];
  for (const Json block : message["content"].items()) {
    const std::string_view type = block["type"].text();
    if (type == "tool_use") {
      report_tool(block["name"].text(), block["input"], session);
    } else if (type == "text") {
      const std::string_view text = block["text"].text();
      session.text(text);
      if (!event["parent_tool_use_id"]) {
        m_last_message = text;
      }
    }
  }
  count(message["id"].text(), message, session);
}

// An `assistant` event is written before its request's output has been counted. The count comes in `message_delta`.
void StreamJsonParser::on_stream_event(Json event, Session& session) {
  const std::string_view type = event["type"].text();
  if (type == "message_start") {
    m_streaming_request = event["message"]["id"].text();
    count(m_streaming_request, event["message"], session);
  } else if (type == "message_delta") {
    count(m_streaming_request, event, session);
  }
}

void StreamJsonParser::on_result(Json result, Session& session) {
  if (std::vector<Usage> totals = final_totals(result); !totals.empty()) {
    m_meter.replace(std::move(totals));
    session.usage(m_meter.totals());
  }
  m_has_result = true;
  conclude(ending(result), session);
}

void StreamJsonParser::count(std::string_view request_id, Json message, Session& session) {
  const Json counts = message["usage"];
  if (!counts) {
    return;
  }
  const std::string_view model = message["model"].text();
  if (m_meter.count(request_id, read_usage(model.empty() ? m_model : model, counts))) {
    session.usage(m_meter.totals());
  }
}

Usage StreamJsonParser::read_usage(std::string_view model, Json counts) const {
  const bool alias = m_dialect.claude_names_are_aliases && model.starts_with("claude");
  const Usage usage{
      .model = std::string(alias ? "" : model.substr(0, model.find('['))),  // "[1m]" only chooses a context size.
      .input = count_under_any(counts, {"input_tokens", "inputTokens"}),
      .cache_read = count_under_any(counts, {"cache_read_input_tokens", "cacheReadInputTokens", "cacheReadTokens"}),
      .cache_write =
          count_under_any(counts, {"cache_creation_input_tokens", "cacheCreationInputTokens", "cacheWriteTokens"}),
      .output = count_under_any(counts, {"output_tokens", "outputTokens"})};
  return m_dialect.input_includes_cache ? without_cached_input(usage) : usage;
}

// `usage` leaves out subagents and compaction, so it serves only where there is no `modelUsage`.
std::vector<Usage> StreamJsonParser::final_totals(Json result) const {
  std::vector<Usage> totals;
  for (const auto& [model, counts] : result["modelUsage"].members()) {
    Usage& total = totals.emplace_back(read_usage(model, counts));
    if (m_dialect.real_cost && counts["costBasis"].text() != "unknown") {
      total.cost_usd = counts["costUSD"].number();
    }
  }
  if (totals.empty()) {
    Usage total = read_usage(m_model, result["usage"]);
    total.cost_usd = m_dialect.real_cost ? result["total_cost_usd"].number() : std::nullopt;
    if (has_tokens(total) || total.cost_usd > 0) {
      totals.push_back(std::move(total));
    }
  }
  return totals;
}

Outcome StreamJsonParser::ending(Json result) const {
  if (!result["is_error"].is_true() && !result["subtype"].text().starts_with("error")) {
    const bool use_result = result["result"] && (!m_dialect.result_joins_all_messages || m_last_message.empty());
    return Outcome::finished(use_result ? std::string(result["result"].text()) : m_last_message);
  }
  Outcome outcome = classified({error_text(result), result["api_error_status"].count()});
  if (m_limited_until && (outcome.kind == Outcome::Kind::limited || result["api_error_status"].count() == 429)) {
    return Outcome::limited(outcome.message, std::max(*m_limited_until, outcome.resets_at));
  }
  return outcome;
}

}  // namespace ralph
