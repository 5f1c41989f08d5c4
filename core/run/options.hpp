#pragma once

#include <map>
#include <ralph/engine.hpp>

#include "plan/plan.hpp"
#include "system/clock.hpp"
#include "system/files.hpp"

namespace ralph {

struct EngineChoice {
  std::string engine{};  // In a role's or task's choice, empty means the run's own.
  std::string model{};

  std::string label() const { return model.empty() ? engine : engine + ":" + model; }
};

struct Check {
  enum class Origin { named, detected, task };

  std::string name;
  std::string command;  // For /bin/sh.
  Origin origin = Origin::named;
};

struct AgentOptions {
  EngineChoice main;
  std::string program;  // The user's own choice of program, and arguments, for the main engine.
  Strings arguments;
  std::map<std::string, EngineChoice, std::less<>> roles;
  std::vector<EngineChoice> fallbacks;
  std::optional<EngineChoice> escalation;
  std::vector<Subagent> subagents;
  Seconds timeout{3600};  // For every limit here, zero means none.
  std::optional<Seconds> idle_timeout;
  double max_cost = 0;
  double max_task_cost = 0;
  bool verbose = false;  // Observers get all that agents say and do.
};

enum class Isolation { if_dirty, always, never };

struct RunOptions {
  AgentOptions agent;
  std::vector<Check> checks;
  Seconds check_timeout{1800};
  bool serial_checks = false;

  TaskIds only;
  TaskIds passed_over;
  std::optional<size_t> max_iterations;  // Nothing for "auto".
  int max_retries = 2;
  Seconds retry_delay{5};
  Seconds max_time{0};

  int slots = 1;
  Isolation isolation = Isolation::if_dirty;
  std::string commit_message = "feat: {{id}} - {{title}}";
  bool sandbox = true;
  Strings sandbox_writable;
};

}  // namespace ralph
