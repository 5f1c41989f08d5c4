#include <ralph/notifier.hpp>

#include "delivery/message.hpp"

namespace ralph {
namespace {

constexpr size_t k_message_limit = 1000;
constexpr double k_timeout_seconds = 5;

// Desktops read a body as markup, and notify-send reads backslash escapes in it.
constexpr delivery::Escape k_escapes[] = {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\\", "\\\\"}};

class DesktopNotifier final : public Notifier {
public:
  static PluginInfo plugin_info() {
    return {
        .name = "desktop", .version = RALPH_VERSION, .description = "Shows a desktop notification with notify-send"};
  }

  DesktopNotifier(const Settings& /*settings*/, Host host) : m_host(host) {}

  void notify(const Notification& notification) override {
    const Strings argv{"notify-send",
                       "--app-name=ralph",
                       notification.needs_person ? "--urgency=critical" : "--urgency=normal",
                       "--",
                       "ralph",
                       delivery::fit_message(notification.summary, k_message_limit, k_escapes)};
    const int status = m_host.run_program(argv, "", k_timeout_seconds).status;
    if (status < 0) {
      throw Error("`notify-send` could not start, or did not answer; it comes with libnotify (Debian: libnotify-bin)");
    }
    if (status != 0) {
      throw Error("`notify-send` exited with status " + std::to_string(status) + "; it needs a desktop session");
    }
  }

private:
  Host m_host;
};

}  // namespace
}  // namespace ralph

RALPH_EXPORT_PLUGIN(ralph::DesktopNotifier);
