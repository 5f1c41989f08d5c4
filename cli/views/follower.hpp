#pragma once

#include "journal/journal.hpp"
#include "journal/store.hpp"

namespace ralph {

// How often a view that follows a run should look. A look that finds nothing costs a few system calls.
constexpr Seconds k_between_looks(0.2);

// Follows the latest run of a repository from another process, and moves on when a new one starts.
class Follower {
public:
  explicit Follower(Store own);

  // Takes in what has happened, passing each event on once the state has it. Returns whether anything has changed.
  bool refresh(const Observer& observer = {});

  // Empty until there is a run.
  const fs::path& run_folder() const { return m_run_folder; }
  const RunState& state() const { return m_state; }
  const Store& store() const { return m_store; }

  bool is_live() const { return m_is_live; }

  // The present for a live run, and otherwise its end.
  double time() const { return m_is_live ? epoch_seconds() : m_state.last_event(); }

private:
  void look_for_new_run();

  Store m_own;
  Store m_store;
  fs::path m_run_folder;
  std::optional<JournalReader> m_reader;
  RunState m_state;
  bool m_is_live = false;
  Instant m_next_search{};
};

}  // namespace ralph
