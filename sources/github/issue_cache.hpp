// The issues that are tasks, as they were last read or written.
#pragma once

#include <set>

#include "reading.hpp"

namespace ralph::github {

// For one thread at a time.
class IssueCache {
public:
  struct Entry {
    Reading reading{};
    TaskState state = TaskState::open;
    bool awaits_merge = false;
    std::vector<Number> blockers{};  // The open ones in this repository.
    std::string foreign_blocker{};   // An open one in another.

    // What the agent was given. It is listed in place of the reading until the task is put down.
    std::optional<Reading> frozen{};

    const Reading& text() const { return frozen ? *frozen : reading; }
  };

  IssueCache(Repository repository, const Config& config, Trust& trust);

  // Asks GitHub only if the last answer is old. Once there has been one, a fault is only a warning.
  Backlog list();

  // Makes the next listing ask GitHub.
  void expire() { m_due = {}; }

  const Entry* find(Number number) const;

  // Reads one issue afresh. Null if it is not a task, or no longer exists.
  const Entry* reload(Number number);

  // Takes in what a write has returned.
  void note(const Issue& issue);

  void freeze(Number number);
  void thaw(Number number);

private:
  using Clock = std::chrono::steady_clock;

  void refresh(const Repository& repository);
  void update(const Repository& repository, const Issue& issue);
  void withdraw(Number number);
  void follow_pull_request(const Repository& repository, Entry& entry) const;
  void find_blockers(const Repository& repository, Entry& entry);
  std::map<Number, std::string> passed_over() const;
  void report(const std::map<Number, std::string>& reasons);
  std::string shape(bool is_empty) const;

  Repository m_repository;
  const Config& m_config;
  Trust& m_trust;
  std::map<Number, Entry> m_entries;
  std::set<std::pair<Number, std::string>> m_reported;
  Clock::time_point m_due;
  bool m_has_answer = false;
  bool m_is_failing = false;
  bool m_has_dependency_api = true;
};

}  // namespace ralph::github
