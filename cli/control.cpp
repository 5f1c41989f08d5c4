#include "cli/control.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "system/platform.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// In the order of Order::Kind. An order is a line: one of these, a space, and the task if it has one.
constexpr std::array<std::string_view, 5> k_order_words{"pause", "resume", "stop", "interrupt", "retry"};

std::atomic<int> status_asked_for = -1;

fs::path pipe_of(const Store& store) { return store.folder() / "orders"; }

sigset_t interrupts() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  struct sigaction hangup {};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) {  // As under nohup.
    sigaddset(&signals, SIGHUP);
  }
  return signals;
}

}  // namespace

Control::Control(const Store& store, std::function<void(Order)> on_order) : m_on_order(std::move(on_order)) {
  const sigset_t signals = interrupts();
  pthread_sigmask(SIG_BLOCK, &signals, &m_previous_mask);
  m_signals = signal_file(signals);
  fs::remove(pipe_of(store));
  if (mkfifo(pipe_of(store).c_str(), 0600) == 0) {
    m_orders = File::open(pipe_of(store), O_RDWR);
  }
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    fail_with_errno("create a pipe");
  }
  m_quit = {File(ends[0]), File(ends[1])};
  m_thread = std::thread([this] { listen(); });
}

void Control::defer_signals() {
  const sigset_t signals = interrupts();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

std::optional<int> Control::asked_to_end() {
  const int status = status_asked_for;
  return status < 0 ? std::nullopt : std::optional(status);
}

void Control::pass_on(Order order) {
  if (order.kind == Order::Kind::stop || order.kind == Order::Kind::interrupt) {
    status_asked_for = order.kind == Order::Kind::stop ? 0 : 130;
  }
  m_on_order(std::move(order));
}

Control::~Control() {
  m_quit[1] = File();
  m_thread.join();
  pthread_sigmask(SIG_SETMASK, &m_previous_mask, nullptr);
}

void Control::listen() {
  for (bool interrupted = false;;) {
    std::array<pollfd, 3> watched{
        {{m_signals.get(), POLLIN, 0}, {m_orders.get(), POLLIN, 0}, {m_quit[0].get(), POLLIN, 0}}};
    poll(watched.data(), watched.size(), -1);
    if (watched[0].revents != 0) {
      // A closing terminal can send several signals, but only a person sends a second Ctrl-C.
      if (take_signal(m_signals) == SIGINT && interrupted) {
        std::quick_exit(130);  // The keepers end the agents, and the next run recovers their work.
      }
      interrupted = true;
      pass_on({Order::Kind::interrupt});
    } else if (watched[1].revents != 0) {
      read_orders();
    } else if (watched[2].revents != 0) {
      return;
    }
  }
}

void Control::read_orders() {
  std::array<char, 4096> bytes{};
  m_unread.append(bytes.data(), std::max<ssize_t>(read(m_orders.get(), bytes.data(), bytes.size()), 0));
  for (size_t end = 0; (end = m_unread.find('\n')) != std::string::npos; m_unread.erase(0, end + 1)) {
    const size_t space = std::min(m_unread.find(' '), end);
    const auto* const word = std::ranges::find(k_order_words, m_unread.substr(0, space));
    if (word != k_order_words.end() && space < end) {
      pass_on({static_cast<Order::Kind>(word - k_order_words.begin()), m_unread.substr(space + 1, end - space - 1)});
    }
  }
}

void send_order(const Store& store, const Order& order) {
  const std::string line =
      fmt::format("{} {}\n", k_order_words.at(static_cast<size_t>(order.kind)), one_line(order.task, 2000));
  // A runner that is just starting has the lock, but does not listen yet.
  while (store.runner()) {
    if (const File pipe(open(pipe_of(store).c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC)); pipe) {
      pipe.write(line);
      return;
    }
    sleep_for(Seconds(0.05), {});
  }
  fail("ralph is not running in this checkout");
}

void require_heeded(const Order& order, const RunState& state) {
  const bool stops = order.kind == Order::Kind::stop || order.kind == Order::Kind::interrupt;
  if (state.steering() == "stopping" && !stops) {
    fail("the run is stopping, and will start no further task. Start another when it has ended.");
  }
}

}  // namespace ralph
