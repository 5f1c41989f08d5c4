#pragma once

#include "run/merge_queue.hpp"
#include "run/run.hpp"

namespace ralph {

// The branch moved first, so the work must be rebased and checked again.
struct Overtaken {};

// The branch did not move, and will not for any task.
struct Refused {
  std::string reason;
};

// Nothing stood in the way, or what did.
using Arrival = std::variant<std::monostate, Overtaken, Failure, Refused>;

struct Confirmation {
  std::optional<Failure> failure{};
  std::string pull_request{};  // Where the work waits to be merged.
};

// Where finished work lands. Any thread may call it.
class Destination {
public:
  virtual ~Destination() = default;

  // Throws Halt if landing has become impossible.
  virtual void verify(const Run& /*run*/) const {}

  // Called once before a task's first attempt. It may use the workspace.
  virtual std::optional<Failure> begin(Run& /*run*/, Workspace& /*workspace*/, const Plan& /*plan*/,
                                       const Task& /*task*/) {
    return std::nullopt;
  }

  // The newest landed commit that the task builds on.
  virtual std::string tip(const Task& task) const = 0;

  // Null if each task lands by itself.
  virtual MergeQueue* queue() { return nullptr; }

  // The task file and the progress file, as far as they are part of the commit that lands.
  virtual Strings files_in_commit() const { return {}; }

  // Sets `branch`, `previous` and, if that is not the local branch, `ref`.
  virtual void address(const Task& task, LandingStarted& landing) = 0;

  // Moves the branch. `edits` are those that the commit holds; afterwards the checkout's files must have them.
  virtual Arrival advance(Run& run, Workspace& workspace, const LandingStarted& landing,
                          const std::vector<Edit>& edits) = 0;

  // Whether something outside, such as CI, has a say after the branch has moved; and waits for that. `summary` is
  // Markdown about the work.
  virtual bool confirms() const { return false; }
  virtual Confirmation confirm(Run& /*run*/, const Task& /*task*/, const LandingStarted& /*landing*/,
                               const std::string& /*summary*/) {
    return {};
  }
};

}  // namespace ralph
