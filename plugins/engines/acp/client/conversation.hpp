// The client's side of one session: initialize, open it, choose the model, and prompt once.
#pragma once

#include <ralph/cli_engine.hpp>

#include "accounts.hpp"
#include "models.hpp"
#include "turn.hpp"

namespace ralph::acp {

class Conversation {
public:
  // Sends the first request.
  Conversation(const Request& request, std::string program, Session& session, ralph_process* process);

  // A line of the agent's standard output, which may be anything.
  void receive(std::string_view line);

  bool is_over() const { return m_conclusion.has_value(); }
  Outcome outcome(const Exit& exit);

private:
  // The request that waits for its response. The value is its id.
  enum class Step : uint64_t { initialize = 1, open = 2, prompt = 3, choose_model = 4 };

  void ask(Step step, std::string_view method, const JsonMembers& params);
  void send(JsonMembers message);
  void answer(Json request);
  void on_update(Json params);
  void on_result(Json result);
  void on_initialized(Json result);
  void on_opened(Json result);
  void prompt();
  Outcome ending(Json result);
  Outcome refusal(Json error) const;
  std::string login() const;

  const Request& m_request;
  std::string m_program;
  Session& m_session;
  ralph_process* m_process;

  JsonReader m_reader;
  Step m_step = Step::initialize;
  std::string m_session_id;
  Dialect m_dialect;
  Models m_models;
  Turn m_turn{m_session, m_dialect};
  Accounts m_accounts{m_session, m_dialect, m_models};
  std::optional<Outcome> m_conclusion;
};

}  // namespace ralph::acp
