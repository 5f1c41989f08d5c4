// The tokens and cost of a prompt, from whichever place and in whichever convention the agent states them.
#pragma once

#include <ralph/engine.hpp>

#include "common/usage_meter.hpp"
#include "dialect.hpp"
#include "models.hpp"

namespace ralph::acp {

class Accounts {
public:
  Accounts(Session& session, const Dialect& dialect, const Models& models)
      : m_session(session), m_dialect(dialect), m_models(models) {}

  void on_update(Json update);
  void on_result(Json result);

private:
  Usage read_tokens(Json counts) const;
  void report();

  Session& m_session;
  const Dialect& m_dialect;
  const Models& m_models;
  UsageMeter m_meter;
  std::optional<double> m_cost_usd;
};

}  // namespace ralph::acp
