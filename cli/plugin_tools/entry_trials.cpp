#include <ralph/tracker.h>

#include "cli/plugin_tools/scaffold.hpp"
#include "cli/plugin_tools/trials.hpp"

namespace ralph {
namespace {

void demand_entry_line(ralph_text field, std::string_view what) {
  const std::string text = received(field, what);
  demand(!text.empty() && text.find('\n') == std::string::npos && first_byte_not_text(text) == std::string::npos,
         "{} must be one line of text, and may not be empty.", what);
}

void examine_declared_settings(const ralph_plugin& entry) {
  demand(entry.settings != nullptr || entry.setting_count == 0, "`settings` is NULL, but has a count.");
  Strings keys;
  for (const ralph_setting_info& setting : std::span(entry.settings, entry.setting_count)) {
    demand_entry_line(setting.key, "the key of a setting");
    const std::string key = abi::copy(setting.key);
    demand(key.find('.') == std::string::npos, "the setting `{}` has a dot. Declare only its top-level key.", key);
    demand(!contains(keys, key), "the setting `{}` is declared twice.", key);
    demand_entry_line(setting.description, fmt::format("the description of the setting `{}`", key));
    keys.push_back(key);
  }
  for (const std::string& secret : received(entry.secrets, "`secrets`")) {
    demand(!secret.empty() && secret.find('=') == std::string::npos,
           "`secrets` must hold the names of environment variables, without values.");
  }
}

void examine_engine_descriptor(const ralph_engine& engine) {
  demand(engine.flags < 2 * RALPH_ENGINE_ANY_AGENT, "`flags` has bits that are not among RALPH_ENGINE_...");
  if (!received(engine.programs, "`programs`").empty()) {
    demand(!received(engine.install_hint, "`install_hint`").empty(),
           "it names `programs` but has no `install_hint`, which is what a user without them is told.");
  }
  received(engine.default_model, "`default_model`");
  for (const std::string& path : received(engine.state_paths, "`state_paths`")) {
    demand(path.starts_with("~/") || path.starts_with('$'), "the state path `{}` must start with ~/ or $NAME.", path);
  }
}

void examine_source_descriptor(const ralph_source& source) {
  for (const std::string& extension : received(source.file_extensions, "`file_extensions`")) {
    demand(extension.starts_with('.') && extension == lower_case(extension),
           "the file extension `{}` would never match. Write it in lower case, with the dot.", extension);
  }
  demand(source.usual_paths != nullptr || source.usual_path_count == 0, "`usual_paths` is NULL, but has a count.");
  for (const ralph_usual_path& path : std::span(source.usual_paths, source.usual_path_count)) {
    const std::string pattern = received(path.pattern, "a usual path");
    demand(!pattern.empty() && !pattern.starts_with('/'), "the usual path `{}` must be relative to the project.",
           pattern);
  }
}

void examine_extensions(const ralph_plugin& entry) {
  demand(entry.extension("ralph.no-such-extension/1") == nullptr,
         "`extension` must return NULL for an id that it does not know.");
  if (const void* table = entry.extension(RALPH_TRACKER)) {
    const ralph_tracker& tracker = received(static_cast<const ralph_tracker*>(table), "ralph_tracker");
    demand(tracker.set_up != nullptr && tracker.refine != nullptr, "its ralph_tracker lacks a function.");
  }
  if (const void* table = entry.extension(RALPH_FORGE)) {
    const ralph_forge& forge = received(static_cast<const ralph_forge*>(table), "ralph_forge");
    demand(forge.serves != nullptr && forge.ci != nullptr && forge.propose != nullptr && forge.merge != nullptr,
           "its ralph_forge lacks a function.");
  }
}

void examine_descriptor(const ralph_plugin& entry) {
  demand(is_plugin_name(abi::view(entry.name)), "its name must be made of a-z, 0-9, `_` and `-`.");
  demand_entry_line(entry.version, "`version`");
  demand_entry_line(entry.description, "`description`");
  examine_declared_settings(entry);
  if (entry.kind == RALPH_KIND_ENGINE) {
    examine_engine_descriptor(*static_cast<const ralph_engine*>(entry.functions));
  } else if (entry.kind == RALPH_KIND_SOURCE) {
    examine_source_descriptor(*static_cast<const ralph_source*>(entry.functions));
  }
  if (entry.extension != nullptr) {
    examine_extensions(entry);
  }
}

}  // namespace

std::vector<Trial> entry_trials(const Candidate& candidate) {
  const Restraints inert{.must_not_spawn = true, .must_not_connect = true};
  const bool is_engine = candidate.file.kind == PluginKind::engine;
  return {{"it loads, and its entry agrees with its file name", [&] { entry_on_trial(candidate); }, inert},
          {"its descriptor is complete", [&] { examine_descriptor(entry_on_trial(candidate)); }, inert},
          {"instances can be created and destroyed",
           [&] {
             const Specimen first(candidate);
             const Specimen second(candidate);
           },
           {.must_not_spawn = is_engine, .must_not_connect = true, .may_write_files = is_engine}}};
}

}  // namespace ralph
