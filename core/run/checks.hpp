#pragma once

#include <set>

#include "run/run.hpp"

namespace ralph {

// What the checks said of one commit.
struct CheckReport {
  struct Failed {
    Check check;
    Failure failure;
  };

  std::string commit{};
  Strings passed{};  // Commands.
  std::vector<Failed> failed{};
};

// The checks of one task: the named ones, the backlog's and its own, and those that `detected` adds to them.
std::vector<Check> checks_for(const RunOptions& options, const Backlog& backlog, const Task& task,
                              const std::vector<Check>& detected);

std::vector<Check> detect_checks(const Policies& policies, const fs::path& folder);

// Runs checks, and remembers enough of their history to know whose fault a failure is. Any thread may call it.
class Checks {
public:
  // `folder` holds landed work. What is detected there is a check for the rest of the run.
  void learn_from(const Policies& policies, const fs::path& folder);

  // Those learnt so far, and any that the work in `folder` adds.
  std::vector<Check> detected(const Policies& policies, const fs::path& folder) const;

  // Checks the commit that the workspace holds, and returns it to that commit. Stops at the first failure that
  // cannot be excused. If `stop` ends it early, the report means nothing.
  CheckReport examine(Run& run, Workspace& workspace, const std::string& task, const std::vector<Check>& checks,
                      const std::stop_token& stop);

  // The failure that is the work's own, if any. `base` is the landed commit that it stands on; the checks may have to
  // be run on that. Throws Halt if a check fails only because the workspace is a worktree.
  std::optional<Failure> blame(Run& run, Workspace& workspace, const std::string& task, const CheckReport& report,
                               const std::string& base);

  void landed(const CheckReport& report, const std::string& commit);

private:
  struct History {
    bool on_target = false;            // It was detected in landed work.
    bool has_passed = false;           // On landed work.
    bool works_here = false;           // Whether it passes does not depend on being in the checkout.
    std::set<std::string> fails_at{};  // Commits.
  };

  History history_of(const Check& check) const;
  bool is_excusable(const Check& check) const;
  bool fails_at(Run& run, Workspace& workspace, const std::string& task, const Check& check, const std::string& base);
  void require_failure_in_checkout(Run& run, const Workspace& workspace, const std::string& task, const Check& check);
  std::optional<Failure> run_check(Run& run, const Site& site, const std::string& task, const Check& check,
                                   const std::stop_token& stop);

  mutable std::mutex m_mutex;
  std::vector<Check> m_learnt;
  std::map<std::string, History> m_history;  // By command.
  std::mutex m_one_at_a_time;
};

// Lets the policies make the workspace ready for what it holds now.
void prepare(Run& run, Workspace& workspace);

}  // namespace ralph
