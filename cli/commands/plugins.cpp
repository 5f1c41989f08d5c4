#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/views/json.hpp"
#include "cli/views/terminal.hpp"
#include "cli/views/width.hpp"
#include "run/engines.hpp"
#include "system/text.hpp"

namespace ralph {

int plugins_command(App& app) {
  const Catalog& catalog = app.plugins().catalog();
  std::vector<const Descriptor*> plugins;
  for (const PluginKind kind : k_plugin_kinds) {
    std::ranges::copy(catalog.all(kind), std::back_inserter(plugins));
  }
  if (app.config().flag("json")) {
    print_raw(plugins_json(plugins));
    return 0;
  }
  for (const Descriptor* plugin : plugins) {
    print(fit(name_of(plugin->kind), 10), Tone::faint);
    print(fmt::format("{:<12} ", one_line(plugin->name)), Tone::strong);
    if (plugin->problem.empty()) {
      print(fit(plugin->info.version, 8) + one_line(plugin->info.description));
      print_line(plugin->engine.programs.empty() || installed_program(*plugin) ? "" : " (not installed)", Tone::faint);
    } else {
      print_line(fmt::format("{} cannot be used: {}", plugin->path.string(), plugin->problem), Tone::bad);
    }
  }
  print_line("\nSearched, in order: " + join({catalog.folders().begin(), catalog.folders().end()}, ", "), Tone::faint);
  return 0;
}

}  // namespace ralph
