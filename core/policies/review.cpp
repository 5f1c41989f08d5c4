#include "policies/review.hpp"

#include "policies/weakening.hpp"
#include "run/workspace.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr size_t k_longest_diff = 6000;

std::string diff_section(const Run& run, const Submission& work) {
  if (work.changes.empty()) {
    return {};
  }
  const std::string diff =
      run.repository.git()({"diff-tree", "-r", "-M", "--stat", "-p", work.base, work.commit, "--"});
  return section("The work",
                 fmt::format("It is the commit at HEAD.{}\n\n{}",
                             diff.size() > k_longest_diff ? " This is its start; read the rest with `git show`." : "",
                             fenced(head_of(diff, k_longest_diff))));
}

}  // namespace

std::string Review::concern(const Run& run, const Submission& work) const {
  if (work.changes.empty()) {
    return fmt::format(
        "The agent changed nothing, and says that the project already does all that the task asks: "
        "\"{}\". Approve only if you can confirm that yourself.",
        work.claim);
  }
  const Strings signs = signs_of_weakening(run.repository, work.base, work.commit, work.changes, work.checks);
  if (!signs.empty()) {
    return fmt::format("The work may have passed by weakening its checks: {}. Approve only if the task calls for that.",
                       some_of(signs));
  }
  return m_scope == Scope::all_work ? "Every task's work is reviewed in this run." : "";
}

std::optional<Failure> Review::judge(Run& run, const Submission& work, const std::string& concern) {
  Variables values = task_variables(work.task);
  values["situation"] = section("Why you are asked", concern) + diff_section(run, work);
  values["attempt"] = std::to_string(work.attempt);
  const Assignment assignment{"review", work.task, work.attempt, work.workspace.site(),
                              compose_prompt(run.prompts, "review", run.ledger, run.home_branch, std::move(values))};
  // A reviewer's own failure is not the work's, so it gets a second try.
  Reply reply;
  for (int tries = 0; tries < 2; ++tries) {
    reply = run.agents.ask(assignment);
    if (reply.signals.verdict == Signals::Verdict::approve) {
      return std::nullopt;
    }
    if (reply.signals.verdict == Signals::Verdict::reject) {
      return Failure{"the review rejected it: " + one_line(reply.signals.reason, 500),
                     "The reviewer said:\n\n" + fenced(tail_of(trim(reply.message), 2500))};
    }
  }
  return reply.failure && reply.failure->is_final ? *reply.failure
                                                  : Failure{"it needs a review, and the reviewer gave no verdict"};
}

}  // namespace ralph
