#pragma once

#include "scenario.hpp"

namespace ralph::e2e {

// A scenario with a shell in tmux, which gives it a real pty and says what a person would see there.
class InTerminal : public Scenario {
protected:
  InTerminal() {
    EXPECT_TRUE(add_tool("tmux") && add_tool("stty"));
    fs::create_symlink(RALPH_BUILD_DIR "/bin/ralph", bin / "ralph");
    write_script(bin / "tool", R"(printf '{"type":"assistant","message":{"id":"1","content":[{"type":"tool_use",)"
                               R"("name":"%s","input":{"%s":"%s"}}]}}\n' "$@" >&3)");
    environment["PS1"] = "ready> ";
  }

  void TearDown() override {
    try_sh("tmux -S ~/tmux kill-server");
    Scenario::TearDown();
  }

  void open(int columns, int rows) {
    tmux("-f /dev/null new-session -d" + size(columns, rows) + " sh -i");
    see("ready>");
    m_settings = settings();
  }

  void resize(int columns, int rows) { tmux("resize-window" + size(columns, rows)); }
  void press(const std::string& keys) { tmux("send-keys " + keys); }
  void enter(const std::string& command) { press("'" + command + "' Enter"); }

  // With what has scrolled off it.
  std::string screen(const std::string& options = "") { return tmux("capture-pane -p -S - " + options); }

  // Returns the screen on which the condition held.
  std::string until(const std::string& what, const std::function<bool(const std::string&)>& condition) {
    std::string shown;
    if (!comes_true([&] { return condition(shown = screen()); }, std::chrono::seconds(90))) {
      throw std::runtime_error("gave up waiting for " + what + " on:\n" + shown);
    }
    return shown;
  }

  std::string see(const std::string& pattern) {
    return until(pattern,
                 [&](const std::string& shown) { return testing::Value(shown, testing::ContainsRegex(pattern)); });
  }

  // The shell has the terminal again, as it gave it away.
  void expect_restored() {
    see("ready>\n*$");
    EXPECT_EQ(tmux("display -p '#{cursor_flag} #{wrap_flag} #{alternate_on}'"), "1 1 0");
    EXPECT_EQ(settings(), m_settings);
  }

  int foreground_pid(const std::string& arguments) const {
    for (const auto& [pid, command] : processes()) {
      if (command.starts_with("ralph " + arguments)) {
        return pid;
      }
    }
    throw std::runtime_error("`ralph " + arguments + "` is not running");
  }

private:
  static std::string size(int columns, int rows) {
    return " -x " + std::to_string(columns) + " -y " + std::to_string(rows);
  }

  std::string tmux(const std::string& arguments) { return sh("tmux -u -S ~/tmux " + arguments); }
  std::string settings() { return sh("stty -g <" + tmux("display -p '#{pane_tty}'")); }

  std::string m_settings;
};

}  // namespace ralph::e2e
