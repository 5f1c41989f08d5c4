#pragma once

#include "cli/plugin_tools/specimen.hpp"

namespace ralph {

// What every process that an engine asks for seems to do.
struct AgentScript {
  enum class Fate { exits, cannot_start, is_stopped, dry_run };

  Strings output{};
  Strings errors{};
  int32_t status = 0;
  Fate fate = Fate::exits;
};

struct ScriptedRun {
  Outcome outcome{};
  size_t starts = 0;  // How often it asked for a process.
  bool reported_tokens = false;
};

// Runs an engine once against a session that starts nothing, and fails the trial at any misuse of that session.
ScriptedRun run_scripted(const Specimen& engine, const AgentScript& script);

}  // namespace ralph
