#include "cli/planning/planner.hpp"

#include <unistd.h>

#include "cli/agent_options.hpp"
#include "cli/control.hpp"
#include "cli/launch.hpp"
#include "cli/planning/briefs.hpp"
#include "cli/run_options.hpp"
#include "cli/views/run_log.hpp"
#include "cli/views/terminal.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

RunOptions planning_options(App& app) {
  RunOptions options = run_options(app);
  options.agent = agent_options(app);
  options.agent.max_task_cost = 0;
  return options;
}

std::string repair_section(const Strings& problems) {
  constexpr size_t k_longest_repair = 4000;
  return section("What went wrong", "An earlier attempt left its files in this folder. Repair them:\n\n"
                                        + fenced(head_of(join(problems, "\n"), k_longest_repair)));
}

}  // namespace

// Where an agent works. While there is one, an interrupt ends the agent and unwinds, so that the copy is removed.
class Planner::Desk {
public:
  explicit Desk(Planner& planner)
      : m_scratch(planner.m_app.repository()),
        m_site(make_site(planner.m_app.repository(), m_scratch.root(), planner.m_options,
                         planner.m_app.plugins().secrets(), planner.m_confined)),
        // With the copy's store: the checkout's may belong to a run that is going on.
        m_control(Store(Repository(m_scratch.root())), [&planner](const Order&) { planner.m_stop.request_stop(); }) {
    if (m_site.sandbox) {
      m_site.sandbox->protect(planner.m_app.repository().common_dir());
    }
  }

  const ScratchCopy& scratch() const { return m_scratch; }
  const Site& site() const { return m_site; }

private:
  ScratchCopy m_scratch;
  Site m_site;
  Control m_control;
};

Planner::Planner(App& app, const PlanRequest& request)
    : m_app(app),
      m_request(request),
      m_options(planning_options(app)),
      m_prompts(app.repository().root() / k_settings_folder / "prompts", {}),
      m_engines(app.plugins(), m_options.agent),
      m_budget(m_options.agent, cost_models(app)) {
  require_engines(m_engines, m_budget, Plan({}));
  const Observer show = [this, log = RunLog(app.config())](const Event& event) {
    m_state.apply(event);
    log.observe(event, m_state);
    flush_output();
  };
  const std::string name = fmt::format("{}-{}", local_time(epoch_seconds(), "%Y%m%d-%H%M%S"), getpid());
  m_journal.emplace(app.store().folder() / "plans" / name, std::vector{show});
  m_agents.emplace(m_engines, m_budget, *m_journal, m_options, m_stop.get_token());
  m_confined = can_confine(m_options, &*m_journal);
}

Reply Planner::ask_at(const Desk& desk, Variables brief, int attempt) {
  const Task chore{.title = one_line(m_request.is_conversion ? m_request.prd_name : m_request.text)};
  brief.insert({{"task_title", chore.title},
                {"attempt", std::to_string(attempt)},
                {"branch", m_app.repository().current_branch()}});
  Reply reply = m_agents->ask({"plan", chore, attempt, desk.site(), m_prompts.render("plan", std::move(brief))});
  if (reply.signals.verdict == Signals::Verdict::blocked) {
    throw Halt(Ending::error, "the agent cannot plan this: " + one_line(reply.signals.reason, 1000));
  }
  return reply;
}

Draft Planner::keep_draft(const Desk& desk) {
  Draft draft = read_draft(m_app, m_request, desk.scratch());
  for (const auto& [name, content] : draft.files) {
    replace_file(folder() / "draft" / name, content);
  }
  return draft;
}

Planner::Study Planner::study() {
  m_journal->note("Studying the repository, to see what to ask you.");
  const Desk desk(*this);
  const Reply reply = ask_at(desk, brief_for_questions(m_request), 1);
  if (m_stop.stop_requested()) {
    throw Halt::interrupted();
  }
  if (reply.failure) {
    m_journal->warn(fmt::format("There are no questions, because {}.", reply.failure->reason));
    return {};
  }
  return {parse_questions(desk.scratch().read(k_questions_file).value_or("")), without_signal_lines(reply.message)};
}

Draft Planner::write(const std::string& findings, const std::string& answers) {
  m_journal->note(fmt::format("Writing {}.", join(m_request.results(), " and ")));
  const Desk desk(*this);
  Variables brief = brief_for_plan(m_request, findings, answers);
  for (int attempt = 1;; ++attempt) {
    Reply reply;
    try {
      reply = ask_at(desk, brief, attempt);
    } catch (const Halt&) {
      keep_draft(desk);
      throw;
    }
    Draft draft = keep_draft(desk);
    if (reply.failure) {
      draft.problems.insert(draft.problems.begin(), reply.failure->reason);
    }
    if (draft.problems.empty()) {
      return draft;
    }
    if (attempt > m_options.max_retries) {
      throw Halt(Ending::error, fmt::format("there is no usable plan after {}:\n  {}", count_of(attempt, "attempt"),
                                            head_of(join(draft.problems, "\n  "), 2000)));
    }
    m_journal->warn(fmt::format("The plan goes back for repair: {}", one_line(some_of(draft.problems, 2), 400)));
    brief["situation"] = repair_section(draft.problems);
  }
}

}  // namespace ralph
