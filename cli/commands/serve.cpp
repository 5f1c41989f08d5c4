#include "cli/commands/commands.hpp"
#include "cli/dashboard/site.hpp"
#include "system/text.hpp"

namespace ralph {

int serve_command(App& app) {
  const size_t port = app.config().count("port").value_or(0);
  if (port > UINT16_MAX) {
    fail("--port must be at most {}, not {}", UINT16_MAX, port);
  }
  if (!app.words().empty()) {
    app.move_to(app.words()[0]);
  }
  dashboard::Site site(app.repository(), app.store());
  const auto announce = [&](uint16_t bound) {
    print_line(fmt::format("http://127.0.0.1:{}/{}/", bound, site.token()), Tone::strong);
    print_line("The dashboard is at that address until you press Ctrl-C.", Tone::faint);
    flush_output();
  };
  try {
    dashboard::serve_http({static_cast<uint16_t>(port), dashboard::Gate::headers(), announce,
                           [&](const dashboard::Request& request) { return site.answer(request); }});
  } catch (const std::system_error& error) {
    fail("cannot listen on port {}: {}. Name another with --port, or leave that out for any free one.", port,
         error.code().message());
  }
  return 0;
}

}  // namespace ralph
