#pragma once

#include "run/failure.hpp"
#include "run/options.hpp"
#include "system/git.hpp"

namespace ralph {

struct Run;
class Ledger;
class Workspace;

// A path that may not be committed.
struct Refusal {
  enum class Kind {
    forbidden,  // It fails the attempt.
    withheld,   // It fails the attempt, and is also left out of work that is set aside.
    litter,     // It is deleted.
  };

  std::string path;
  std::string reason;
  Kind kind = Kind::forbidden;
};

// Work that an agent calls done, committed and checked out in the workspace.
struct Submission {
  const Task& task;
  Workspace& workspace;
  int attempt;
  std::string base;
  std::string commit;
  const std::vector<Change>& changes;  // Empty if the agent found the task already done.
  const std::vector<Check>& checks;
  std::string claim;  // The agent's reason for that.
};

// A feature that attaches to the loop. Each function but the first and last is called from several threads at once.
class Policy {
public:
  virtual ~Policy() = default;

  virtual void before_run(Run& /*run*/) {}

  // The workspace holds the commit that an agent or a check is about to see.
  virtual void prepare(Run& /*run*/, Workspace& /*workspace*/) {}

  virtual std::string prompt_section(const Ledger& /*ledger*/) const { return {}; }

  // The checks that the project in `folder` offers.
  virtual std::vector<Check> detect_checks(const fs::path& /*folder*/) const { return {}; }

  // The gate before a commit.
  virtual std::vector<Refusal> screen(const Git& /*workspace*/, const std::vector<Change>& /*changes*/) const {
    return {};
  }

  // The gate before landing. With a concern, the checks run first and then `judge` decides. What that changes in the
  // workspace is dropped.
  virtual std::string concern(const Run& /*run*/, const Submission& /*work*/) const { return {}; }
  virtual std::optional<Failure> judge(Run& /*run*/, const Submission& /*work*/, const std::string& /*concern*/) {
    return std::nullopt;
  }

  // Called however the run ends. Only when the backlog is finished is there a workspace, for a last piece of work.
  // What it throws is reported as a warning.
  virtual void after_run(Run& /*run*/, Workspace* /*workspace*/) {}
};

}  // namespace ralph
