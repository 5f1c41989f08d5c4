#include "cli/run_options.hpp"

#include <algorithm>

#include "cli/publishing.hpp"
#include "policies/archive.hpp"
#include "policies/check_detection.hpp"
#include "policies/commit_guards.hpp"
#include "policies/consolidation.hpp"
#include "policies/memory.hpp"
#include "policies/packing.hpp"
#include "policies/review.hpp"
#include "policies/skipped_tests.hpp"
#include "policies/worktree_setup.hpp"
#include "run/task_run.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr size_t k_most_slots = 64;

SkippedChecks skipped_checks(const Config& config) {
  return {config.flag("no_tests") || config.flag("fast"), config.flag("no_lint") || config.flag("fast")};
}

std::vector<Check> named_checks(const Config& config) {
  std::vector<Check> checks;
  for (const Config::Entry& entry : config.entries(config.has("check") ? "check" : "checks")) {
    if (trim(entry.value).empty()) {
      fail("{}: a check needs a command", entry.origin);
    }
    const Check check{entry.key.empty() ? one_line(entry.value, 60) : entry.key, entry.value};
    if (entry.key.empty() || !skipped_checks(config).includes(check)) {
      checks.push_back(check);
    }
  }
  return checks;
}

int slot_count(const Config& config) {
  const size_t most = config.count("max_parallel").value_or(3);
  if (most < 1 || most > k_most_slots) {
    fail("{}: the number of agents must be from 1 to {}", config.entries("max_parallel").back().origin, k_most_slots);
  }
  return config.flag("parallel") || config.layer_of("max_parallel") == Config::Layer::command_line
             ? static_cast<int>(most)
             : 1;
}

Isolation isolation_of(const Config& config, int slots) {
  const bool never = config.flag("no_worktree") && config.layer_of("no_worktree") >= config.layer_of("worktree");
  const bool always = config.flag("worktree") && config.layer_of("worktree") >= config.layer_of("no_worktree");
  if (never && (always || slots > 1)) {
    fail("--no-worktree cannot be used with --{}. Leave one of them out.", always ? "worktree" : "parallel");
  }
  return never ? Isolation::never : always ? Isolation::always : Isolation::if_dirty;
}

}  // namespace

RunOptions run_options(App& app) {
  app.read_project_settings();
  const Config& config = app.config();
  RunOptions options;
  options.checks = named_checks(config);
  options.check_timeout = config.seconds("check_timeout").value_or(options.check_timeout);
  options.serial_checks = config.flag("serial_checks");
  std::ranges::copy(config.list("task"), std::inserter(options.only, options.only.end()));
  options.max_iterations = config.count("max_iterations");
  options.max_retries = static_cast<int>(config.count("max_retries").value_or(options.max_retries));
  options.retry_delay = config.seconds("retry_delay").value_or(options.retry_delay);
  options.max_time = config.seconds("max_time").value_or(options.max_time);
  options.slots = slot_count(config);
  options.isolation = uses_mirror(config) ? Isolation::always : isolation_of(config, options.slots);
  // On another commit, what the person's .gitignore hides might be taken for leftovers.
  const std::string current = app.repository().current_branch();
  if (makes_pull_requests(config)
      || (config.flag("branch_per_task") && config.text("base_branch", current) != current)) {
    if (options.isolation == Isolation::never) {
      fail("work that starts from another branch, or from the remote's, needs a worktree. Leave out --no-worktree.");
    }
    options.isolation = Isolation::always;
  }
  options.commit_message = config.text("commit_message", options.commit_message);
  if (trim(commit_subject(options.commit_message, {.id = "id", .title = "title"})).empty()) {
    fail("`commit_message` is empty. Remove it, or give a subject such as \"feat: {{{{title}}}}\".");
  }
  options.sandbox = !config.flag("no_sandbox");
  options.sandbox_writable = config.list("sandbox_writable");
  return options;
}

InheritedFiles inherited_files(App& app) {
  const Config& config = app.config();
  const bool has_own_prompt = fs::exists(app.repository().root() / k_settings_folder / "prompts/implement.md");
  return InheritedFiles({.prompt = has_own_prompt || !config.text("prompt").empty(), .setup = config.has("setup")});
}

Policies make_policies(App& app) {
  const Config& config = app.config();
  Policies policies;
  const bool has_own_branch = !config.flag("branch_per_task") && !is_shared(config) && !makes_pull_requests(config);
  if (has_own_branch) {
    policies.push_back(std::make_unique<Archive>());
  }
  policies.push_back(
      std::make_unique<WorktreeSetup>(config.has("setup") ? std::optional(config.text("setup")) : std::nullopt));
  policies.push_back(std::make_unique<Packing>());
  policies.push_back(std::make_unique<InheritedFiles>(inherited_files(app)));
  policies.push_back(std::make_unique<Memory>(app.repository().root()));
  policies.push_back(std::make_unique<CommitGuards>(config.list("protect"), config.list("allow_commit")));
  policies.push_back(
      std::make_unique<Review>(config.flag("review") ? Review::Scope::all_work : Review::Scope::doubtful_work));
  if (skipped_checks(config).tests) {
    policies.push_back(std::make_unique<SkippedTests>());
  }
  if (!config.has("check") && !config.has("checks")) {
    policies.push_back(std::make_unique<CheckDetection>(skipped_checks(config)));
  }
  if (config.flag("consolidate", true) && has_own_branch) {
    policies.push_back(std::make_unique<Consolidation>(Strings{"AGENTS.md", "CLAUDE.md"}));
  }
  return policies;
}

}  // namespace ralph
