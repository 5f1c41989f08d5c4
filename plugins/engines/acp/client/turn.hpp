// Joins the fragments of a prompt's updates into whole messages and tool calls, and reports each once.
#pragma once

#include <map>
#include <ralph/engine.hpp>

#include "common/json.hpp"
#include "dialect.hpp"

namespace ralph::acp {

class Turn {
public:
  Turn(Session& session, const Dialect& dialect) : m_session(session), m_dialect(dialect) {}

  void on_update(Json update);
  void on_permission_request(Json tool_call);

  // Reports what is still unreported, and returns the last message.
  std::string finish();

private:
  struct Call {
    std::string kind = "other";
    std::string title;
    bool reported = false;
    bool over = false;
  };

  void on_chunk(Json update);
  void end_message();
  Call& merge(Json fields);
  void report(Call& call, std::string_view subject);

  Session& m_session;
  const Dialect& m_dialect;
  std::string m_message;
  std::string m_message_id;
  std::string m_last_message;
  std::map<std::string, Call> m_calls;
};

}  // namespace ralph::acp
