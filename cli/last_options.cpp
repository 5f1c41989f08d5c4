#include "cli/last_options.hpp"

#include "journal/store.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// OPTION=VALUE entries, each ended by a NUL.
constexpr const char* k_options_file = "options";

}  // namespace

void remember_options(App& app, const Ledger& ledger, const fs::path& run_folder) {
  const Strings not_repeated{"task", "max_iterations", "max_time",  "json", "verbose", "watch",
                             "prd",  "prompt",         "plugin_dir"};
  Strings entries{ledger.file().empty() ? "source=" + ledger.source_name() : "prd=" + ledger.name(),
                  "prompt=" + app.config().path("prompt", app.repository().root()).string()};
  for (const std::string& option : app.config().options_in(Config::Layer::command_line)) {
    for (const std::string& value : contains(not_repeated, option) ? Strings() : app.config().list(option)) {
      entries.push_back(fmt::format("{}={}", option, value));
    }
  }
  File::append_to(run_folder / k_options_file).write(nul_separated(entries));
}

void repeat_last_run(App& app) {
  const std::optional<fs::path> latest = store_to_watch(app.store()).latest_run();
  const std::string remembered = latest ? read_file(*latest / k_options_file).value_or("") : "";
  const Config given = app.config();
  const bool chooses_agent = given.layer_of("engine") == Config::Layer::command_line
                             || given.layer_of("command") == Config::Layer::command_line;
  for (const std::string_view entry : split(remembered, '\0')) {
    const std::string option(entry.substr(0, entry.find('=')));
    const bool is_of_agent = contains({"engine", "model", "command", k_agent_line, k_passed_on}, option);
    if (given.layer_of(option) != Config::Layer::command_line && !(chooses_agent && is_of_agent)) {
      const std::string value(entry.substr(option.size() + 1));
      app.config().add(option, {"", option == "prd" ? (app.repository().root() / value).string() : value,
                                "the last run's " + option, Config::Layer::command_line});
    }
  }
}

}  // namespace ralph
