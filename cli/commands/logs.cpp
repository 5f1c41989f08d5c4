#include <fcntl.h>

#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/views/event_text.hpp"
#include "cli/views/follower.hpp"
#include "cli/views/progress.hpp"
#include "cli/views/run_log.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// Prints a task's transcripts and the output of its checks, each time from where it left off.
class TaskPrinter {
public:
  TaskPrinter(fs::path run_folder, const TaskRecord& task) : m_run_folder(std::move(run_folder)) {
    print_line(fmt::format("{}: {}, in {}", one_line(task.id), one_line(task.title), m_run_folder.string()),
               Tone::strong);
  }

  void print_news(const TaskRecord& task, bool is_live) {
    for (; m_step < task.steps.size(); ++m_step) {
      const Step& step = task.steps[m_step];
      const bool may_grow = is_live && task.running && m_step + 1 == task.steps.size();
      if (!m_offset) {
        print_line("\n== " + heading_of(step, task, is_live), Tone::strong);
        m_offset = 0;
      }
      print_log(m_run_folder / step.log, may_grow && step.ended == 0);
      if (may_grow) {
        return;
      }
      if (!step.failure.empty()) {
        print_line(fmt::format("== attempt {}: {}", step.attempt, step.failure), Tone::warning);
      }
      m_offset.reset();
    }
  }

private:
  void print_log(const fs::path& path, bool is_growing) {
    constexpr size_t k_block = 1U << 18U;
    const File file = fs::exists(path) ? File::open(path, O_RDONLY) : File();
    while (file && is_still_read()) {
      const std::string block = file.read(m_offset.value(), k_block + 1);
      // The end of a growing file may be half of a character or of an escape sequence.
      const std::string_view whole = is_growing && block.size() <= k_block
                                         ? std::string_view(block).substr(0, block.rfind('\n') + 1)
                                         : head_of(block, k_block);
      if (whole.empty() && block.size() <= k_block) {
        return;
      }
      print(whole);
      flush_output();
      m_offset = m_offset.value() + std::max<size_t>(whole.size(), 1);
    }
  }

  fs::path m_run_folder;
  size_t m_step = 0;
  std::optional<size_t> m_offset;  // In that step's log, once its heading is printed.
};

// Returns false if nobody is reading any more.
bool pause_between_looks() {
  flush_output();
  return is_still_read(k_between_looks);
}

void print_events(App& app, Follower& run) {
  const RunLog log(app.config());
  do {
    run.refresh([&](const Event& event) { log.observe(event, run.state()); });
  } while (app.config().flag("follow") && run.is_live() && pause_between_looks());
  if (!run.run_folder().empty() && !run.is_live()) {
    const RunVerdict verdict = verdict_on(run.state(), false);
    print_line(verdict.headline, verdict.tone);
  }
}

// A task that has not started yet is waited for.
void follow_task(Follower& run, const TaskRecord& task) {
  TaskPrinter printer(run.run_folder(), task);
  printer.print_news(task, true);
  while (run.is_live() && (task.running || (task.is_open() && (task.started == 0 || task.requeued)))
         && pause_between_looks()) {
    run.refresh();
    printer.print_news(task, run.is_live());
  }
  const TaskStatus status = status_of(task, run.state(), run.is_live());
  print_line(fmt::format("\n== {}", status.word), status.tone);
}

void print_latest_work(const Follower& latest, const std::string& id) {
  const auto print_if_in = [&](const fs::path& folder, const RunState& state) {
    const TaskRecord* task = state.find(id);
    if (task != nullptr && !task->steps.empty()) {
      TaskPrinter(folder, *task).print_news(*task, folder == latest.run_folder() && latest.is_live());
    }
    return task != nullptr && !task->steps.empty();
  };
  if (print_if_in(latest.run_folder(), latest.state())) {
    return;
  }
  Strings known;
  const std::vector<fs::path> runs = latest.store().runs();
  for (auto folder = runs.rbegin(); folder != runs.rend(); ++folder) {
    const RunState state = read_run(*folder);
    if (print_if_in(*folder, state)) {
      return;
    }
    for (const TaskRecord& task : state.tasks()) {
      known.push_back(task.steps.empty() ? "" : task.id);
    }
  }
  std::erase(known, "");
  fail("no run that is kept has worked on a task `{}`.{}", one_line(id), suggestion(id, known));
}

}  // namespace

int logs_command(App& app) {
  Follower run(app.store());
  app.words().empty() ? print_events(app, run) : static_cast<void>(run.refresh());
  if (run.run_folder().empty()) {
    fail("there has been no run here yet");
  }
  if (app.words().empty()) {
    return 0;
  }
  const TaskRecord* task = run.state().find(app.words()[0]);
  if (app.config().flag("follow") && run.is_live() && task != nullptr && (task->running || task->is_open())) {
    follow_task(run, *task);
  } else {
    print_latest_work(run, app.words()[0]);
  }
  return 0;
}

}  // namespace ralph
