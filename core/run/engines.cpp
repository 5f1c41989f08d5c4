#include "run/engines.hpp"

#include "run/prompts.hpp"
#include "system/environment.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// A model belongs to its engine, so choosing another engine drops it.
EngineChoice overridden(const EngineChoice& choice, const EngineChoice& by) {
  if (!by.engine.empty() && by.engine != choice.engine) {
    return by;
  }
  return {choice.engine, by.model.empty() ? choice.model : by.model};
}

Strings state_of_installed_engines(const Catalog& catalog) {
  Strings paths;
  for (const Descriptor* engine : catalog.all(PluginKind::engine)) {
    if (installed_program(*engine)) {
      paths.insert(paths.end(), engine->engine.state_paths.begin(), engine->engine.state_paths.end());
    }
  }
  return paths;
}

class Rehearsal final : public Session {
public:
  std::optional<Command> first;

  ralph_process* start(const Command& command) override {
    first = first.value_or(command);
    throw Error("this is a dry run");
  }
  std::optional<Line> read_line(ralph_process* /*process*/) override { return std::nullopt; }
  void write(ralph_process* /*process*/, std::string_view /*bytes*/) override {}
  int end(ralph_process* /*process*/) override { return 0; }
  bool stopping() override { return true; }
  void text(std::string_view /*text*/) override {}
  void tool(ToolKind /*kind*/, std::string_view /*name*/, std::string_view /*subject*/) override {}
  void usage(const std::vector<Usage>& /*totals*/) override {}
  void concluded(bool /*concluded*/) override {}
};

}  // namespace

std::optional<fs::path> installed_program(const Descriptor& engine) {
  for (const std::string& name : engine.engine.programs) {
    if (std::optional<fs::path> path = find_program(name)) {
      return path;
    }
  }
  return std::nullopt;
}

std::vector<EngineChoice> Engines::choices(std::string_view role, const Task& task, int attempt) const {
  EngineChoice choice = m_options.main;
  if (const auto for_role = m_options.roles.find(role); for_role != m_options.roles.end()) {
    choice = overridden(choice, for_role->second);
  }
  if (role == "implement") {
    choice =
        attempt > 1 && m_options.escalation ? *m_options.escalation : overridden(choice, {task.engine, task.model});
  }
  std::vector<EngineChoice> chain{choice};
  chain.insert(chain.end(), m_options.fallbacks.begin(), m_options.fallbacks.end());
  return chain;
}

std::vector<EngineChoice> Engines::all_choices(const Plan& plan) const {
  std::map<std::string, EngineChoice> distinct;
  const auto add = [&](const std::vector<EngineChoice>& chain) {
    for (const EngineChoice& choice : chain) {
      distinct.try_emplace(choice.label(), choice);
    }
  };
  for (const std::string& role : role_names()) {
    add(choices(role, {}, 1));
  }
  add(choices("implement", {}, 2));
  for (const Task* task : plan.open()) {
    add(choices("implement", *task, 1));
  }
  std::vector<EngineChoice> all;
  all.reserve(distinct.size());
  for (const auto& [label, choice] : distinct) {
    all.push_back(choice);
  }
  return all;
}

const Engines::Ready& Engines::get(const std::string& name) {
  const std::lock_guard lock(m_mutex);
  if (const auto known = m_ready.find(name); known != m_ready.end()) {
    return known->second;
  }
  const Descriptor& plugin = m_plugins.catalog().get(PluginKind::engine, name);
  const bool is_main = name == m_options.main.engine;
  const std::string given = is_main ? m_options.program : "";
  const std::optional<fs::path> program = given.empty() ? installed_program(plugin) : find_program(given);
  if (!program && !plugin.engine.programs.empty()) {
    fail("the engine `{}` needs the program `{}`, which is not on PATH. {}", name,
         given.empty() ? plugin.engine.programs[0] : given, plugin.engine.install_hint);
  }
  Strings writable =
      plugin.has_flag(RALPH_ENGINE_ANY_AGENT) ? state_of_installed_engines(m_plugins.catalog()) : Strings();
  writable.insert(writable.end(), plugin.engine.state_paths.begin(), plugin.engine.state_paths.end());
  Ready ready{plugin, m_plugins.engine(name), program.value_or(""), is_main ? m_options.arguments : Strings(),
              writable};
  return m_ready.emplace(name, std::move(ready)).first->second;
}

Request Engines::request_for(const EngineChoice& choice, std::string_view role, const fs::path& folder) {
  const Ready& ready = get(choice.engine);
  const bool delegates = role == "implement" && ready.plugin.has_flag(RALPH_ENGINE_SUBAGENTS);
  return {.folder = folder,
          .role = std::string(role),
          .model = choice.model,
          .program = ready.program,
          .arguments = ready.arguments,
          .subagents = delegates ? m_options.subagents : std::vector<Subagent>()};
}

std::optional<Command> Engines::rehearse(const EngineChoice& choice, const Request& request) {
  Rehearsal rehearsal;
  const Outcome outcome = get(choice.engine).engine->run(request, rehearsal);
  if (outcome.kind == Outcome::Kind::needs_person) {
    fail("the engine `{}` cannot run: {}\n{}", choice.engine, outcome.message, outcome.fix);
  }
  return rehearsal.first;
}

}  // namespace ralph
