#include "run/refinement.hpp"

#include "host/loaded_source.hpp"
#include "run/destination.hpp"
#include "run/leftovers.hpp"
#include "system/text.hpp"

namespace ralph {

std::optional<Failure> refine(Run& run, Workspace& workspace, const Task& task, int attempt,
                              const std::string& last_failure) {
  auto* tracker = dynamic_cast<LoadedSource*>(&run.ledger.source());
  if (tracker == nullptr || !tracker->is_tracker()) {
    return Failure::final(Hold::blocked, "its source calls it rough, but cannot take a story for it");
  }
  const std::string base = run.destination.tip(task);
  workspace.reset_to(base);
  Variables values = task_variables(task);
  values["situation"] =
      section("The form of the story", tracker->story_form()) + section("What went wrong", last_failure);
  workspace.hand_to_agent();
  const Reply reply =
      run.agents.ask({"refine", task, attempt, workspace.site(),
                      compose_prompt(run.prompts, "refine", run.ledger, run.home_branch, std::move(values))});
  discard_leftovers(workspace, base);
  if (std::optional<Failure> failure = lack_of_claim(reply, workspace.site())) {
    return failure;
  }
  try {
    tracker->refine(task.id, without_signal_lines(reply.message));
  } catch (const Error& error) {
    return Failure{"the story was not accepted: " + one_line(error.what(), 400)};
  }
  run.journal.record(TaskRefined{task.id});
  workspace.end_task();
  return std::nullopt;
}

}  // namespace ralph
