#include "cli/agent_options.hpp"

#include <algorithm>
#include <ralph/words.hpp>

#include "cli/built_in_files.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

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

}  // namespace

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
