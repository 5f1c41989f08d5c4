#include "cli/watch.hpp"

#include <condition_variable>

#include "cli/control.hpp"
#include "cli/views/run_log.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr Seconds k_longest_pause(3600);

// Orders are taken between batches as they are during one.
void rest(App& app, Seconds pause, PassedOver& passed_over) {
  std::mutex mutex;
  std::condition_variable changed;
  bool paused = false;
  Instant until = now() + std::chrono::duration_cast<Instant::duration>(pause);
  const Control control(app.store(), [&](const Order& order) {
    const std::lock_guard lock(mutex);
    if (order.kind == Order::Kind::retry) {
      passed_over.retry(order.task);
      until = now();
    } else {
      paused = order.kind == Order::Kind::pause;
    }
    changed.notify_one();
  });
  std::unique_lock lock(mutex);
  while (!Control::asked_to_end() && (paused || now() < until)) {
    changed.wait_until(lock, paused ? deadline_after(k_longest_pause) : until);
  }
}

}  // namespace

int watch(App& app, Custody& custody, const fs::path& origin, Console& console) {
  const Seconds interval = std::max(app.config().seconds("interval").value_or(Seconds(60)), Seconds(0.05));
  const RunLog log(app.config());
  Control::defer_signals();
  PassedOver passed_over;
  Seconds pause = interval;
  for (bool is_first = true;; is_first = false) {
    RunEnded ended{Ending::error};
    try {
      if (!is_first) {
        custody.recover_again();
      }
      ended = launch(app, custody, origin, console, &passed_over);
    } catch (const NoTasks&) {
      ended.ending = Ending::nothing_open;
    } catch (const Error& error) {
      if (is_first) {  // Then it is the options that are wrong, and not the network.
        throw;
      }
      log.tell(error.what(), true);
    }
    if (const std::optional<int> status = Control::asked_to_end()) {
      return *status;
    }
    pause = ended.ending == Ending::error ? std::min(2 * pause, std::max(k_longest_pause, interval)) : interval;
    if (is_first || ended.ending != Ending::nothing_open) {
      log.tell(fmt::format("Watching for tasks; the next look is in {}. Ctrl-C or `ralph stop` ends it.",
                           duration_text(pause.count())));
    }
    rest(app, pause, passed_over);
    if (const std::optional<int> status = Control::asked_to_end()) {
      return *status;
    }
  }
}

}  // namespace ralph
