// Lists the issues, and shows on them what becomes of their tasks.
#pragma once

#include "board.hpp"
#include "issue_cache.hpp"

namespace ralph::github {

// Every change may be asked for twice, and looks first at what is there. For one thread at a time.
class IssueTracker {
public:
  IssueTracker(const Repository& repository, const Config& config);

  Backlog list() { return m_cache.list(); }
  void expire() { m_cache.expire(); }
  void record(const StateChange& change);
  void refine(Number number, const std::string& message);
  std::string describe_board() { return m_board.describe(); }

private:
  void start(Number number, const std::string& note);
  void finish(const Issue& issue, const StateChange& change);
  void await_merge(const Issue& issue, const StateChange& change);
  void put_down(Issue issue, const StateChange& change);

  void comment(Number number, const Mark& mark, const std::string& text);
  bool has_comment(Number number, const Mark& mark);
  void unlabel(const Issue& issue);
  Issue edit(Number number, const JsonMembers& changes);

  Repository m_repository;
  Trust m_trust;
  IssueCache m_cache;
  Board m_board;
};

}  // namespace ralph::github
