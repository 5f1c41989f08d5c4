// The common part of the agents that print one JSON event on each line.
#pragma once

#include <ralph/cli_engine.hpp>

#include "failure.hpp"
#include "json.hpp"

namespace ralph {

class EventParser : public Parser {
public:
  // `login` says how to sign in to this agent.
  explicit EventParser(std::string login) : m_login(std::move(login)) {}

  void line(std::string_view text, Session& session) override;

  // What was concluded, whatever the exit status: the host ends a program that lingers after its final event.
  Outcome outcome(const Exit& exit) override;

protected:
  virtual void event(std::string_view type, Json event, Session& session) = 0;

  Outcome classified(const Failure& failure) const { return classify(failure, m_login); }

  // Also the way to stop an agent that would go on retrying.
  void conclude(Outcome outcome, Session& session);

  // The agent is at work, so an earlier conclusion no longer holds.
  void resume(Session& session);

private:
  std::string m_login;
  JsonReader m_reader;
  std::optional<Outcome> m_conclusion;
};

// Reports a tool call, knowing the names that agents give to their tools and to the tools' inputs.
void report_tool(std::string_view name, Json input, Session& session);

// For the providers whose count of input tokens includes the cached ones.
Usage without_cached_input(Usage usage);

}  // namespace ralph
