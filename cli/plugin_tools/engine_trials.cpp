#include "cli/plugin_tools/scripted_session.hpp"
#include "cli/plugin_tools/trials.hpp"

namespace ralph {
namespace {

constexpr const char* k_small_talk = "Working on it.\nAll is well.\n";

AgentScript script_that_prints(std::string_view output) {
  AgentScript script;
  for (const std::string_view line : split(output, '\n')) {
    script.output.emplace_back(line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0)));
  }
  return script;
}

// An engine that talks to a server, or that gives up early, never meets the script.
ScriptedRun meet_agent(const Specimen& engine, const AgentScript& script) {
  ScriptedRun run = run_scripted(engine, script);
  if (run.starts == 0) {
    end_trial({Verdict::Kind::skipped, "It asked for no process, and said: " + one_line(run.outcome.message)});
  }
  return run;
}

void try_failing_agent(const Candidate& candidate, const AgentScript& script, std::string_view what_happened) {
  demand(meet_agent(Specimen(candidate), script).outcome.kind != Outcome::Kind::finished,
         "it said FINISHED although its agent {}. Say FAILED, with the cause.", what_happened);
}

void try_garbled_agent(const Candidate& candidate) {
  const Specimen engine(candidate);
  for (const std::string& line : garbage_lines()) {
    meet_agent(engine, {.output = {line}});
  }
  run_scripted(engine, {.output = garbage_lines(), .errors = garbage_lines(), .status = 1});
}

void try_recorded_agent(const Candidate& candidate) {
  if (!candidate.sample) {
    end_trial({Verdict::Kind::skipped, "Name a file with the standard output of a good run after the library."});
  }
  const Specimen engine(candidate);
  const ScriptedRun run = meet_agent(engine, script_that_prints(*candidate.sample));
  demand(run.outcome.kind == Outcome::Kind::finished, "it did not say FINISHED for the sample, but: {}",
         one_line(run.outcome.message, 400));
  demand(!run.reported_tokens || (engine.functions<ralph_engine>().flags & RALPH_ENGINE_TOKENS) != 0,
         "it reports tokens without saying so, and budgets would be refused. Add RALPH_ENGINE_TOKENS to `flags`.");
  for (const std::string& start : truncations_of(*candidate.sample)) {
    run_scripted(engine, script_that_prints(start));
  }
}

void try_engine_in_parallel(const Candidate& candidate) {
  const Specimen engine(candidate);
  const AgentScript script = script_that_prints(candidate.sample.value_or(k_small_talk));
  const Outcome::Kind alone = run_scripted(engine, script).outcome.kind;
  on_several_threads([&] {
    for (int round = 0; round < 5; ++round) {
      demand(run_scripted(engine, script).outcome.kind == alone,
             "the same output had different outcomes. Keep the state of a run out of the instance.");
    }
  });
}

}  // namespace

std::vector<Trial> engine_trials(const Candidate& candidate) {
  using enum AgentScript::Fate;
  const Restraints online{.must_not_spawn = true, .may_write_files = true};
  const Restraints offline{.must_not_spawn = true, .must_not_connect = true, .may_write_files = true};
  const auto playing = [&](const AgentScript& script) {
    return [&candidate, script] { meet_agent(Specimen(candidate), script); };
  };
  return {{"it starts no process itself, and finishes once",
           [&] { run_scripted(Specimen(candidate), script_that_prints(k_small_talk)); }, online},
          {"it survives an agent that prints nothing", playing({}), online},
          {"it survives an agent that prints garbage", [&] { try_garbled_agent(candidate); }, online},
          {"it reports an agent that fails",
           [&] { try_failing_agent(candidate, {.errors = {"Something broke."}, .status = 1}, "exited with status 1"); },
           online},
          {"it reports an agent that cannot start",
           [&] { try_failing_agent(candidate, {.fate = cannot_start}, "never started"); }, online},
          {"it returns when the run is stopped",
           playing({.output = {"Working on it."}, .status = 143, .fate = is_stopped}), online},
          {"it does nothing in a dry run", [&] { run_scripted(Specimen(candidate), {.fate = dry_run}); }, offline},
          {"it can run on several threads at once", [&] { try_engine_in_parallel(candidate); }, online},
          {"it understands a sample, and survives its truncations", [&] { try_recorded_agent(candidate); }, online}};
}

}  // namespace ralph
