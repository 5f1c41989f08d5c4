#include "cli/services.hpp"

#include "system/text.hpp"

namespace ralph {

void add_services(App& app, Policies& /*policies*/) {
  if (app.config().has("services") || app.config().flag("browser") || app.config().flag("browser_visible")) {
    fail("services are not built yet");
  }
}

}  // namespace ralph
