// Claude Code's "stream-json" output, which Qwen Code, Amp and Cursor imitate.
#pragma once

#include "event_parser.hpp"
#include "usage_meter.hpp"

namespace ralph {

struct StreamJsonDialect {
  std::string login{};
  bool real_cost = false;
  bool input_includes_cache = false;
  bool result_joins_all_messages = false;
  bool claude_names_are_aliases = false;  // The service answers to them with models of its own.
};

class StreamJsonParser : public EventParser {
public:
  explicit StreamJsonParser(StreamJsonDialect dialect) : EventParser(dialect.login), m_dialect(std::move(dialect)) {}

  void line(std::string_view text, Session& session) override;

protected:
  void event(std::string_view type, Json event, Session& session) override;
  virtual Outcome ending(Json result) const;

private:
  void on_assistant(Json event, Session& session);
  void on_stream_event(Json event, Session& session);
  void on_result(Json result, Session& session);
  void count(std::string_view request_id, Json message, Session& session);
  Usage read_usage(std::string_view model, Json counts) const;
  std::vector<Usage> final_totals(Json result) const;

  StreamJsonDialect m_dialect;
  UsageMeter m_meter;
  std::string m_model;
  std::string m_streaming_request;
  std::string m_last_message;
  std::optional<int64_t> m_limited_until;
  bool m_has_result = false;
};

}  // namespace ralph
