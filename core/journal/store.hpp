#pragma once

#include "journal/run_state.hpp"
#include "system/repository.hpp"

namespace ralph {

// Where a checkout's runs are kept: .git/ralph, or a folder below it for a linked worktree.
class Store {
public:
  explicit Store(const Repository& repository);

  // The stores of all the repository's checkouts, this one first.
  std::vector<Store> with_others() const;

  const fs::path& folder() const { return m_folder; }

  // Empty for the main checkout.
  const std::string& checkout_name() const { return m_checkout_name; }

  // Oldest first. A run that died before its first event is left out.
  std::vector<fs::path> runs() const;
  std::optional<fs::path> latest_run() const;
  fs::path new_run() const;

  // The process that holds the lock. That process itself must not ask, or it loses the lock.
  std::optional<int> runner() const;

private:
  Store(fs::path top, std::string checkout_name);

  fs::path m_top;
  std::string m_checkout_name;
  fs::path m_folder;
};

// The store of this checkout if it has a runner, else of the only one that has, else the one with the latest run.
Store store_to_watch(const Store& own);

RunState read_run(const fs::path& run_folder);

// Reads only the first event.
RunStarted read_run_start(const fs::path& run_folder);

// Makes this process the checkout's only runner, and waits for what a dead runner left running.
class RunnerLock {
public:
  // Throws, naming the other process, if there is one.
  explicit RunnerLock(const Store& store);
  RunnerLock(const RunnerLock&) = delete;
  ~RunnerLock();

private:
  File m_runner;
  File m_children;
};

}  // namespace ralph
