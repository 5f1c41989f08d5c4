#pragma once

#include <deque>
#include <ralph/cost.hpp>

namespace ralph {

// The running totals of a stream that reports each request's tokens, some of them several times.
class UsageMeter {
public:
  // A request that is reported again only adds what it has grown by. An empty id is always a new request.
  // Returns whether the totals changed.
  bool count(std::string_view request_id, const Usage& usage);

  // The agent's own totals are better than any count.
  void replace(std::vector<Usage> totals) { m_totals = std::move(totals); }

  const std::vector<Usage>& totals() const { return m_totals; }

private:
  struct Counted {
    std::string request_id;
    Usage usage;
  };

  Usage& counted_for(std::string_view request_id, const std::string& model);
  Usage& total_for(const std::string& model);

  std::deque<Counted> m_recent;
  std::vector<Usage> m_totals;
};

bool has_tokens(const Usage& usage);

}  // namespace ralph
