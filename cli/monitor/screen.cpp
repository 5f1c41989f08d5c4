#include "cli/monitor/screen.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>

#include "system/platform.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// Removes the first key from what was typed. A sequence of no interest is an empty key.
std::string take_key(std::string_view& typed) {
  static const std::map<std::string_view, std::string_view> k_sequences{
      {"A", "up"},   {"B", "down"},     {"C", "right"},     {"D", "left"},  {"H", "home"},
      {"F", "end"},  {"Z", "back-tab"}, {"1~", "home"},     {"7~", "home"}, {"4~", "end"},
      {"8~", "end"}, {"5~", "page-up"}, {"6~", "page-down"}};
  if (!typed.starts_with("\033[") && !typed.starts_with("\033O")) {
    const bool is_alt = typed[0] == '\033' && typed.size() > 1;
    std::string key = is_alt ? "" : typed[0] == '\033' ? "escape" : std::string(1, typed[0]);
    typed.remove_prefix(is_alt ? 2 : 1);
    return key;
  }
  typed.remove_prefix(2);
  const std::string_view sequence = typed.substr(0, std::min(typed.find_first_not_of("0123456789;"), typed.size()) + 1);
  typed.remove_prefix(sequence.size());
  return std::string(k_sequences.contains(sequence) ? k_sequences.at(sequence) : "");
}

}  // namespace

Screen::Screen() {
  sigset_t signals{};
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGWINCH}) {
    sigaddset(&signals, number);
  }
  pthread_sigmask(SIG_BLOCK, &signals, &m_previous_mask);
  m_signals = signal_file(signals);
  take_over();
}

Screen::~Screen() {
  give_back();
  pthread_sigmask(SIG_SETMASK, &m_previous_mask, nullptr);
}

void Screen::take_over() {
  tcdrain(STDIN_FILENO);  // After `bg`, this waits for `fg`, so that the shell's own settings are not taken for ours.
  tcgetattr(STDIN_FILENO, &m_settings);
  termios by_key = m_settings;
  by_key.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  by_key.c_cc[VMIN] = 1;
  by_key.c_cc[VTIME] = 0;
  tcsetattr(STDIN_FILENO, TCSANOW, &by_key);
  write_all(STDOUT_FILENO, "\033[?1049h\033[?25l\033[?7l");
  forget();
}

void Screen::give_back() const {
  write_all(STDOUT_FILENO, "\033[?7h\033[?25h\033[?1049l");
  tcsetattr(STDIN_FILENO, TCSANOW, &m_settings);
}

void Screen::draw(const Rows& rows) {
  std::string bytes = m_drawn.empty() ? "\033[2J" : "";
  m_drawn.resize(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    if (std::string line = drawn(rows[i]); line != m_drawn[i]) {
      bytes += fmt::format("\033[{}H{}\033[K", i + 1, line);
      m_drawn[i] = std::move(line);
    }
  }
  write_all(STDOUT_FILENO, bytes);
}

Strings Screen::read_keys(Seconds limit) {
  std::array<pollfd, 2> watched{{{m_signals.get(), POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}}};
  if (poll(watched.data(), watched.size(), static_cast<int>(limit.count() * 1000)) <= 0) {
    return {};
  }
  if (watched[0].revents != 0) {
    return on_signal(take_signal(m_signals));
  }
  std::array<char, 1024> bytes{};
  const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size());
  if (count <= 0) {
    return {"quit"};
  }
  Strings keys;
  for (std::string_view typed(bytes.data(), count); !typed.empty();) {
    keys.push_back(take_key(typed));
  }
  return keys;
}

Strings Screen::on_signal(int number) {
  if (number == SIGTSTP) {
    give_back();
    raise(SIGSTOP);
    take_over();
  }
  forget();
  return {number == SIGTSTP || number == SIGWINCH ? "" : "quit"};
}

}  // namespace ralph
