#include "policies/consolidation.hpp"

#include <fcntl.h>

#include <algorithm>

#include "policies/memory.hpp"
#include "run/delivery.hpp"
#include "run/draft_commit.hpp"
#include "run/harvest.hpp"
#include "run/leftovers.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr size_t k_longest_consolidated = 8000;

// Holds the size that the progress file had when its notes were last dealt with. It outlasts a run, since a backlog
// can take several.
fs::path mark_file(const Run& run) {
  return run.store.folder() / ("consolidated-" + short_hash(run.ledger.progress_file().string()));
}

size_t progress_size(const Run& run) {
  return fs::exists(run.ledger.progress_file()) ? fs::file_size(run.ledger.progress_file()) : 0;
}

size_t read_mark(const Run& run) { return std::strtoull(read_file(mark_file(run)).value_or("").c_str(), nullptr, 10); }

void move_mark(const Run& run) { replace_file(mark_file(run), std::to_string(progress_size(run))); }

std::optional<Failure> consolidate(Run& run, Workspace& workspace, const std::string& notes,
                                   const Strings& file_names) {
  const auto is_instructions = [&](const Change& change) {
    return change.status != 'D' && contains(file_names, fs::path(change.path).filename().string());
  };
  const Task chore{.title = "Consolidate the notes"};
  const std::string base = run.destination.tip(chore);
  workspace.reset_to(base);
  prepare(run, workspace);
  const std::string prompt =
      compose_prompt(run.prompts, "consolidate", run.ledger, run.home_branch,
                     {{"situation", section("The notes", tail_of(notes, k_longest_consolidated))}});
  workspace.hand_to_agent();
  const Reply reply = run.agents.ask({"consolidate", chore, 1, workspace.site(), prompt});
  const Harvest found = harvest(workspace, base);
  if (reply.failure || found.changes.empty()) {
    return reply.failure;
  }
  if (const auto stray = std::ranges::find_if_not(found.changes, is_instructions); stray != found.changes.end()) {
    return Failure{"the agent changed " + stray->path};
  }
  if (!found.refusals.empty()) {
    return Failure{found.refusals[0].path + " " + found.refusals[0].reason};
  }
  const auto committed =
      commit_staged(run, workspace, "", "docs: add what was learnt to the instructions for agents\n");
  if (const auto* failure = std::get_if<Failure>(&committed)) {
    return *failure;
  }
  const std::shared_ptr<const Plan> plan = run.ledger.plan();
  std::optional<Failure> failure =
      Delivery(run, workspace, plan->backlog(), chore).deliver(std::get<std::string>(committed), {});
  if (!failure) {
    run.journal.note(fmt::format("Merged the notes into {}.", found.changes[0].path));
  }
  return failure;
}

}  // namespace

void Consolidation::before_run(Run& run) {
  if (!fs::exists(mark_file(run)) || read_mark(run) > progress_size(run)) {
    move_mark(run);
  }
}

void Consolidation::after_run(Run& run, Workspace* workspace) {
  if (workspace == nullptr || progress_size(run) <= read_mark(run)) {
    return;
  }
  const std::string notes = notes_in(File::open(run.ledger.progress_file(), O_RDONLY).read(read_mark(run)));
  if (notes.empty()) {
    return;
  }
  workspace->open(run);
  workspace->begin_task();
  std::optional<Failure> failure;
  try {
    failure = consolidate(run, *workspace, notes, m_file_names);
  } catch (const Error& error) {
    failure = Failure{error.what()};
  }
  if (failure) {
    save_leftovers(*workspace);
    run.journal.warn(fmt::format("The notes were not merged into the instructions for agents: {}.", failure->reason));
  } else {
    move_mark(run);
  }
  workspace->end_task();
}

}  // namespace ralph
