#include "cli/monitor/monitor.hpp"

#include "cli/commands/commands.hpp"
#include "cli/monitor/screen.hpp"
#include "cli/views/asking.hpp"
#include "system/text.hpp"

namespace ralph {

int monitor_command(App& app) {
  if (!app.words().empty()) {
    app.move_to(app.words()[0]);
  }
  Monitor monitor(app.store(), app.repository());
  if (!has_screen() || !is_interactive()) {
    fail("the monitor needs a terminal. Without one, use `ralph status`, `ralph logs -f` or `ralph serve`.");
  }
  Screen screen;
  while (true) {
    monitor.refresh();
    screen.draw(monitor.frame(terminal_size()));
    for (const std::string& key : screen.read_keys(k_between_looks)) {
      if (key == "r") {
        screen.forget();
      }
      if (!monitor.press(key)) {
        return 0;
      }
    }
  }
}

}  // namespace ralph
