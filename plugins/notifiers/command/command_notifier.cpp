#include <ralph/notifier.hpp>
#include <ralph/words.hpp>

namespace ralph {
namespace {

class CommandNotifier final : public Notifier {
public:
  static PluginInfo plugin_info() {
    return {.name = "command",
            .version = RALPH_VERSION,
            .description = "Runs a program with the event as JSON on its standard input",
            .settings = {{"notify", "The program to run for each event, with its arguments", true}}};
  }

  CommandNotifier(const Settings& settings, Host host) : m_argv(split_words(settings.get("notify"))), m_host(host) {
    if (m_argv.empty()) {
      throw Error("it has no program to run; set `plugins.command.notify` in your own settings file");
    }
  }

  void notify(const Notification& notification) override {
    const int status = m_host.run_program(m_argv, notification.json + "\n", 10).status;
    if (status < 0) {
      throw Error("`" + m_argv[0] + "` could not start, or took more than 10 seconds");
    }
    if (status != 0) {
      throw Error("`" + m_argv[0] + "` exited with status " + std::to_string(status));
    }
  }

private:
  Strings m_argv;
  Host m_host;
};

}  // namespace
}  // namespace ralph

RALPH_EXPORT_PLUGIN(ralph::CommandNotifier);
