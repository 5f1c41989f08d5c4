#include "cli/run_options.hpp"

#include <algorithm>
#include <ralph/words.hpp>

#include "cli/built_in_files.hpp"
#include "cli/commands/commands.hpp"
#include "cli/options/old_spellings.hpp"
#include "cli/publishing.hpp"
#include "policies/archive.hpp"
#include "policies/check_detection.hpp"
#include "policies/commit_guards.hpp"
#include "policies/consolidation.hpp"
#include "policies/memory.hpp"
#include "policies/review.hpp"
#include "policies/worktree_setup.hpp"
#include "run/task_run.hpp"
#include "system/environment.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr size_t k_most_slots = 64;

bool is_iterations(const std::string& word) { return word == "auto" || parse_count(word); }

void take_agent_command(App& app, const std::string& line) {
  const Strings argv = split_words(line);
  const std::string program = argv.empty() ? "" : argv[0];
  for (const Descriptor* engine : app.plugins().catalog().all(PluginKind::engine)) {
    if (contains(engine->engine.programs, fs::path(program).filename().string())) {
      app.config().set("engine", engine->name);
      app.config().set(k_agent_line, line);
      return;
    }
  }
  // A slip of the finger must not make `stat` or `test` the agent.
  const std::string hint = equivalent_of(line).value_or(suggestion(line, command_names()));
  if (!find_program(program) || (!hint.empty() && line.find_first_of(" /") == std::string::npos)) {
    fail("`{}` is not a command of ralph{}.{} See `ralph help`.", one_line(line, 60),
         find_program(program) ? "" : ", nor a program on PATH", hint);
  }
  app.config().set("engine", "command");
  app.config().set("command", line);
}

// Agents start in the root of a workspace, which may be a worktree and then has only what is committed.
void anchor_program(App& app, const std::string& option) {
  Strings argv =
      app.config().layer_of(option) == Config::Layer::command_line ? split_words(app.config().text(option)) : Strings();
  if (argv.empty() || argv[0].find('/') == std::string::npos || argv[0].starts_with('/') || !fs::exists(argv[0])) {
    return;
  }
  const Repository& repository = app.repository();
  const fs::path program = fs::absolute(argv[0]).lexically_normal();
  const fs::path name = program.lexically_relative(repository.root());
  const std::optional<std::string> head = repository.resolve("HEAD");
  const bool is_committed = head && is_within(program, repository.root()) && repository.has_file(*head, name);
  argv[0] = is_committed ? "." / name : program;
  app.config().set(option, shell_quoted(argv));
}

EngineChoice parse_choice(std::string_view text) {
  const size_t colon = std::min(text.find(':'), text.size());
  return {std::string(trim(text.substr(0, colon))), std::string(trim(text.substr(std::min(colon + 1, text.size()))))};
}

std::string first_installed_engine(App& app) {
  Strings looked_for;
  std::string hint;
  for (const Descriptor* engine : app.plugins().catalog().all(PluginKind::engine)) {
    if (engine->info.rank > 0 && !engine->engine.programs.empty()) {
      if (installed_program(*engine)) {
        return engine->name;
      }
      looked_for.push_back(engine->engine.programs[0]);
      hint = hint.empty() ? engine->engine.install_hint : hint;
    }
  }
  fail("no coding agent is installed: none of {} is on PATH.\n{}\nOr use any other program with --command CMD.",
       join(looked_for, ", "), hint);
}

// A model that a weaker layer chose for another engine means nothing to this one.
EngineChoice main_choice(App& app) {
  const Config& config = app.config();
  const bool by_command = config.layer_of("command") > config.layer_of("engine");
  EngineChoice choice = by_command ? EngineChoice{"command"} : parse_choice(config.text("engine"));
  if (choice.engine.empty()) {
    choice.engine = first_installed_engine(app);
  }
  const std::vector<Config::Entry> engines = config.all_entries("engine");
  const bool is_for_another = std::ranges::any_of(engines, [&](const Config::Entry& entry) {
    return entry.layer == config.layer_of("model") && parse_choice(entry.value).engine != choice.engine;
  });
  if (config.has("model") && !is_for_another
      && (choice.model.empty() || config.layer_of("model") >= config.layer_of("engine"))) {
    choice.model = config.text("model");
  }
  return choice;
}

void read_roles(const Config& config, AgentOptions& options) {
  for (const Config::Entry& entry : config.merged_entries("roles")) {
    const std::string role = entry.key.substr(0, entry.key.find('.'));
    if (!contains(role_names(), role)) {
      fail("{}: there is no role `{}`.{} The roles are: {}.", entry.origin, role, suggestion(role, role_names()),
           join(role_names(), ", "));
    }
    EngineChoice& choice = options.roles[role];
    if (entry.key == role) {
      choice = parse_choice(entry.value);
    } else if (entry.key == role + ".engine" || entry.key == role + ".model") {
      (entry.key.ends_with("engine") ? choice.engine : choice.model) = entry.value;
    } else {
      fail("{}: a role has `engine` and `model`, not `{}`", entry.origin, entry.key.substr(role.size() + 1));
    }
  }
}

// Each file is a line of description, and then the prompt.
std::vector<Subagent> subagents() {
  std::vector<Subagent> all;
  for (const auto& [name, text] : built_in_files()) {
    if (is_within(name, "subagents")) {
      const size_t end = text.find('\n');
      all.push_back({fs::path(name).stem(), std::string(text.substr(0, end)), std::string(trim(text.substr(end)))});
    }
  }
  return all;
}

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

void take_short_forms(App& app) {
  std::span<const std::string> words(app.words());
  if (!words.empty() && !is_iterations(words[0])) {
    take_agent_command(app, words[0]);
    words = words.subspan(1);
  }
  for (const char* option : {"max_iterations", "feature"}) {
    if (!words.empty() && (option == std::string_view("feature") || is_iterations(words[0]))) {
      app.config().set(option, words[0]);
      words = words.subspan(1);
    } else {
      break;
    }
  }
  if (!words.empty()) {
    fail("`{}` was not expected. Put an agent's command in one pair of quotes; see `ralph help`.",
         one_line(words[0], 60));
  }
  anchor_program(app, "command");
  anchor_program(app, k_agent_line);
}

AgentOptions agent_options(App& app) {
  app.read_project_settings();
  const Config& config = app.config();
  AgentOptions options;
  options.main = main_choice(app);
  options.arguments = split_words(config.text(k_agent_line));
  if (!options.arguments.empty()) {
    options.program = options.arguments.front();
    options.arguments.erase(options.arguments.begin());
  }
  std::ranges::copy(config.list(k_passed_on), std::back_inserter(options.arguments));
  read_roles(config, options);
  for (const std::string& list : config.list("fallback")) {
    std::ranges::transform(split(list, ','), std::back_inserter(options.fallbacks), parse_choice);
  }
  if (config.has("escalate")) {
    options.escalation = parse_choice(config.text("escalate"));
  }
  options.subagents = config.flag("multi_agent") ? subagents() : std::vector<Subagent>();
  options.timeout = config.seconds("timeout").value_or(options.timeout);
  options.idle_timeout = config.seconds("idle_timeout");
  options.max_cost = config.dollars("max_cost");
  options.max_task_cost = config.dollars("max_task_cost");
  options.verbose = config.flag("verbose");
  for (const std::string& engine :
       config.has("command") ? app.plugins().catalog().names(PluginKind::engine) : Strings()) {
    app.plugins().add_setting(engine, {"command", config.text("command")});
  }
  return options;
}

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
  policies.push_back(std::make_unique<InheritedFiles>(inherited_files(app)));
  policies.push_back(std::make_unique<Memory>(app.repository().root()));
  policies.push_back(std::make_unique<CommitGuards>(config.list("protect"), config.list("allow_commit")));
  policies.push_back(
      std::make_unique<Review>(config.flag("review") ? Review::Scope::all_work : Review::Scope::doubtful_work));
  if (!config.has("check") && !config.has("checks")) {
    policies.push_back(std::make_unique<CheckDetection>(skipped_checks(config)));
  }
  if (config.flag("consolidate", true) && has_own_branch) {
    policies.push_back(std::make_unique<Consolidation>(Strings{"AGENTS.md", "CLAUDE.md"}));
  }
  return policies;
}

std::vector<std::unique_ptr<CostModel>> cost_models(App& app) {
  std::vector<std::unique_ptr<CostModel>> models;
  // One without a rank is named by giving it settings, and then goes first.
  const std::vector<Config::Entry> settings = app.config().merged_entries("plugins");
  for (const Descriptor* model : app.plugins().catalog().all(PluginKind::cost)) {
    const auto names_it = [&](const Config::Entry& entry) { return entry.key.starts_with(model->name + "."); };
    if (model->info.rank > 0 || std::ranges::any_of(settings, names_it)) {
      models.insert(model->info.rank > 0 ? models.end() : models.begin(), app.plugins().cost_model(model->name));
    }
  }
  return models;
}

}  // namespace ralph
