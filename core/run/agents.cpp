#include "run/agents.hpp"

#include <algorithm>

#include "run/agent_session.hpp"
#include "run/prompts.hpp"
#include "system/environment.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr Seconds k_default_idle_timeout(900);

// The clock of a wait stands still while a laptop sleeps, so the wall clock is read this often.
constexpr double k_longest_nap = 2;

std::string priced_model(const EngineChoice& choice, const Descriptor& plugin) {
  return choice.model.empty() ? plugin.engine.default_model : choice.model;
}

Strings task_environment(const Assignment& assignment) {
  return {"RALPH_TASK_ID=" + one_line(assignment.task.id, 2000),
          "RALPH_TASK_TITLE=" + one_line(assignment.task.title, 2000),
          "RALPH_ATTEMPT=" + std::to_string(assignment.attempt), "RALPH_ROLE=" + assignment.role};
}

double total_usd(const std::vector<Spend>& usage) {
  double total = 0;
  for (const Spend& spend : usage) {
    total += spend.cost_usd.value_or(0);
  }
  return total;
}

[[noreturn]] void refuse_budget(const std::string& what) {
  throw Halt(Ending::error, fmt::format("the budget cannot be measured: {}. Name a model whose price is known, give "
                                        "its price in the settings, or run without a cost limit.",
                                        what));
}

}  // namespace

std::optional<Failure> lack_of_claim(const Reply& reply, const Site& site, bool ticked_itself) {
  const auto verdict = reply.signals.verdict;
  if (reply.failure) {
    return reply.failure;
  }
  if (verdict == Signals::Verdict::blocked) {
    const std::string& reason = reply.signals.reason;
    return Failure::final(Hold::blocked,
                          (reason.empty() ? "the agent gave no reason" : reason) + site.denial_hint(reason));
  }
  if (verdict == Signals::Verdict::done || verdict == Signals::Verdict::already_done || ticked_itself) {
    return std::nullopt;
  }
  return Failure{
      "the agent stopped without saying that the task is done" + site.denial_hint(reply.message),
      trim(reply.message).empty() ? "" : "Its last words were:\n\n" + fenced(tail_of(trim(reply.message), 1500))};
}

void require_engines(Engines& engines, const Budget& budget, const Plan& plan) {
  for (const EngineChoice& choice : engines.all_choices(plan)) {
    const Descriptor& plugin = engines.get(choice.engine).plugin;
    const std::optional<Command> command = engines.rehearse(choice, engines.request_for(choice, "implement", "."));
    if (command && !command->argv.empty() && command->argv[0].find('/') == std::string::npos
        && !find_program(command->argv[0])) {
      fail("the engine `{}` cannot run: {}. Install it, or correct the command.", choice.engine,
           ProgramNotFound(command->argv[0]).what());
    }
    if (!budget.is_limited() || plugin.has_flag(RALPH_ENGINE_COST)) {
      continue;
    }
    if (!plugin.has_flag(RALPH_ENGINE_TOKENS)) {
      fail(
          "the budget cannot be measured: the engine `{}` reports neither tokens nor cost. Limit the run with "
          "--max-iterations or --max-time instead.",
          choice.engine);
    }
    if (!budget.price({.input = 1}, priced_model(choice, plugin)).cost_usd) {
      refuse_budget(fmt::format("the price of `{}` is unknown", choice.label()));
    }
  }
}

Agents::Agents(Engines& engines, Budget& budget, Journal& journal, const RunOptions& options, std::stop_token stop)
    : m_engines(engines),
      m_budget(budget),
      m_journal(journal),
      m_options(options.agent),
      m_stop(std::move(stop)),
      m_outages(options.retry_delay) {}

Reply Agents::ask(const Assignment& assignment) {
  const std::vector<EngineChoice> choices = m_engines.choices(assignment.role, assignment.task, assignment.attempt);
  while (!m_budget.task_is_spent(assignment.task.id)) {
    const EngineChoice choice = await_one_of(choices);
    const Outcome outcome = run_once(assignment, choice);
    if (outcome.kind != Outcome::Kind::finished) {
      check_run_goes_on();
    }
    note_outage(choices, choice, outcome);
    if (outcome.kind == Outcome::Kind::finished) {
      return {std::nullopt, outcome.message, read_signals(outcome.message)};
    }
    if (outcome.kind == Outcome::Kind::needs_person) {
      throw Halt(Ending::error, fmt::format("{}: {}\n{}", choice.engine, trim(outcome.message), outcome.fix));
    }
    if (outcome.kind == Outcome::Kind::failed && !m_budget.task_is_spent(assignment.task.id)) {
      const std::string cause =
          (outcome.message.starts_with("the agent ") ? "" : "the agent failed: ") + one_line(outcome.message, 300);
      const bool is_cut = outcome.message.size() > 300;
      return {Failure{cause + assignment.site.denial_hint(outcome.message),
                      is_cut ? fenced(tail_of(outcome.message, 2000)) : ""}};
    }
  }
  return {Failure::final(Hold::failed,
                         fmt::format("its budget of ${:.2f} is spent (--max-task-cost)", m_options.max_task_cost))};
}

void Agents::check_run_goes_on() const {
  if (m_stop.stop_requested()) {
    throw Halt::interrupted();
  }
  if (m_budget.run_is_spent()) {
    throw Halt(Ending::limit, fmt::format("the budget of ${:.2f} is spent (--max-cost)", m_options.max_cost));
  }
}

EngineChoice Agents::await_one_of(const std::vector<EngineChoice>& choices) const {
  while (true) {
    check_run_goes_on();
    double nap = k_longest_nap;
    for (const EngineChoice& choice : choices) {
      const double wait = m_outages.available_at(choice) - epoch_seconds();
      if (wait <= 0) {
        return choice;
      }
      nap = std::min(nap, wait);
    }
    if (!m_may_wait) {
      throw Halt(Ending::stopped, "it was asked to stop");
    }
    sleep_for(Seconds(nap), m_stop);
  }
}

void Agents::note_outage(const std::vector<EngineChoice>& choices, const EngineChoice& choice, const Outcome& outcome) {
  const std::optional<double> until = m_outages.report(choice, outcome, epoch_seconds());
  if (std::ranges::all_of(choices, [&](const EngineChoice& other) { return m_outages.is_hopeless(other); })) {
    throw Halt(Ending::error, fmt::format("{} has been failing for hours: {}\nRun the same command when it is back.",
                                          choice.engine, one_line(outcome.message)));
  }
  if (until) {
    const auto fallback = std::ranges::find_if(
        choices, [&](const EngineChoice& other) { return m_outages.available_at(other) <= epoch_seconds(); });
    m_journal.record(WaitStarted{choice.label(), one_line(outcome.message), *until,
                                 fallback == choices.end() ? "" : fallback->label()});
  }
}

Outcome Agents::run_once(const Assignment& assignment, const EngineChoice& choice) {
  const Engines::Ready& ready = m_engines.get(choice.engine);
  const std::string& task = assignment.task.id;
  const std::string transcript = m_journal.name_log(task, assignment.role);
  Request request = m_engines.request_for(choice, assignment.role, assignment.site.folder);
  request.prompt = assignment.prompt;
  request.prompt_file = m_journal.folder() / (transcript + ".prompt");
  request.budget_usd = m_budget.left_for(task);
  File::append_to(request.prompt_file).write(request.prompt);

  std::stop_source stop;
  const auto request_stop = [&] { stop.request_stop(); };
  const std::stop_callback with_run(m_stop, request_stop);
  const std::stop_callback with_budget(m_budget.when_run_is_spent(), request_stop);
  AgentEnded ended{task, assignment.role};
  const auto on_usage = [&](const std::vector<Usage>& totals) {
    const double charged = total_usd(ended.usage);
    ended.usage.clear();
    for (const Usage& usage : totals) {
      ended.usage.push_back(m_budget.price(usage, priced_model(choice, ready.plugin)));
    }
    m_budget.charge(task, total_usd(ended.usage) - charged);
    if (m_budget.task_is_spent(task)) {
      stop.request_stop();
    }
  };
  const Seconds usual_idle = ready.plugin.has_flag(RALPH_ENGINE_QUIET) ? Seconds(0) : k_default_idle_timeout;
  AgentSession session({assignment.site, m_journal, task, m_journal.folder() / transcript, task_environment(assignment),
                        ready.writable, m_options.timeout, m_options.idle_timeout.value_or(usual_idle),
                        m_options.verbose, stop.get_token(), on_usage});

  m_journal.record(AgentStarted{task, assignment.role, choice.engine, choice.model, transcript + ".log"});
  const Instant started = now();
  Outcome outcome = session.settle(ready.engine->run(request, session));
  ended.outcome = outcome.kind;
  ended.message = printable(tail_of(outcome.message, 1000));
  ended.seconds = Seconds(now() - started).count();
  m_journal.record(ended);

  const auto unpriced = std::ranges::find_if(ended.usage, [](const Spend& spend) { return !spend.cost_usd; });
  if (m_budget.is_limited() && unpriced != ended.usage.end()) {
    refuse_budget(fmt::format("{} used `{}`, whose price is unknown", choice.engine, unpriced->model));
  }
  if (m_budget.is_limited() && ended.usage.empty() && outcome.kind == Outcome::Kind::finished) {
    refuse_budget(choice.engine + " reported no usage");
  }
  return outcome;
}

}  // namespace ralph
