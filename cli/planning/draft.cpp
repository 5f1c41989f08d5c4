#include "cli/planning/draft.hpp"

#include "run/ledger.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr const char* k_planned_source = "prd_json";
constexpr double k_length_of_size_l = 4;

Strings story_problems(const Task& task, const PlanRequest& request) {
  if (task.state != TaskState::open) {
    return request.is_conversion ? Strings() : Strings{"is not open: set `passes` to false"};
  }
  Strings problems;
  if (task.criteria.empty()) {
    problems.emplace_back("has no `acceptanceCriteria`");
  }
  if (task.files.empty()) {
    problems.emplace_back("has no `files`");
  }
  if (task.length <= 0 || task.length > k_length_of_size_l) {
    problems.emplace_back("needs a `size` of XS, S, M or L: split it if it is larger");
  }
  return problems;
}

// A run switches to this branch, and an old one would not have the plan or the code that it was made for.
bool is_usable_plan_branch(const Repository& repository, const std::string& branch) {
  return branch.empty() || branch == repository.current_branch()
         || (branch == printable(branch) && !branch.starts_with('@')
             && repository.git().attempt({"check-ref-format", "--branch", branch}).ok()
             && repository.git()({"for-each-ref", "refs/heads/" + branch, "refs/remotes/*/" + branch}).empty());
}

void check_drafted_backlog(App& app, const PlanRequest& request, const Plan& plan, Strings& problems) {
  if (plan.open().empty()) {
    problems.push_back(request.backlog_name + " has no open story");
  }
  for (const Task& task : plan.tasks()) {
    for (const std::string& problem : story_problems(task, request)) {
      problems.push_back(fmt::format("{}:{}: {} {}", request.backlog_name, task.line, one_line(task.id), problem));
    }
  }
  if (!is_usable_plan_branch(app.repository(), plan.backlog().branch)) {
    problems.push_back(fmt::format("{}: the `branchName` `{}` is taken, or is not a valid name: choose another",
                                   request.backlog_name, one_line(plan.backlog().branch)));
  }
}

}  // namespace

Draft read_draft(App& app, const PlanRequest& request, const ScratchCopy& scratch) {
  Draft draft;
  for (const std::string& name : request.results()) {
    if (const std::string content = scratch.read(name).value_or(""); trim(content).empty()) {
      draft.problems.push_back(name + " was not written");
    } else {
      draft.files[name] = content;
    }
  }
  if (!draft.files.contains(request.backlog_name)) {
    return draft;
  }
  const Ledger ledger(app.plugins().source(k_planned_source), k_planned_source, scratch.root() / request.backlog_name,
                      scratch.root());
  try {
    const std::shared_ptr<const Plan> plan = ledger.plan();
    draft.backlog = plan->backlog();
    check_drafted_backlog(app, request, *plan, draft.problems);
  } catch (const Error& error) {
    draft.problems.emplace_back(error.what());
  }
  return draft;
}

}  // namespace ralph
