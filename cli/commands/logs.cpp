#include <fcntl.h>

#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/control.hpp"
#include "cli/views/event_text.hpp"
#include "cli/views/follower.hpp"
#include "cli/views/run_log.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

void print_file(const fs::path& path) {
  constexpr size_t k_block = 1U << 18U;
  const File file = File::open(path, O_RDONLY);
  for (size_t offset = 0; offset < file.size();) {
    const std::string block = file.read(offset, k_block + 1);
    const std::string_view whole_characters = head_of(block, k_block);
    print(whole_characters);
    offset += std::max<size_t>(whole_characters.size(), 1);
  }
}

void print_steps(const fs::path& run, const TaskRecord& task) {
  for (const Step& step : task.steps) {
    print_line(fmt::format("\n== {} attempt {}, {}: {} ({})", local_time(step.started, "%H:%M:%S"), step.attempt,
                           step.is_check ? "check" : step.name, one_line(step.what),
                           step.result.empty() ? "running" : step.result),
               Tone::strong);
    if (fs::exists(run / step.log)) {
      print_file(run / step.log);
    }
  }
}

}  // namespace

int logs_command(App& app) {
  const std::vector<fs::path> runs = store_to_watch(app.store()).runs();
  if (runs.empty()) {
    fail("there has been no run here yet");
  }
  if (app.words().empty()) {
    RunState state;
    JournalReader(runs.back()).read([&, log = RunLog(app.config())](const Event& event) {
      state.apply(event);
      log.observe(event, state);
    });
    return 0;
  }
  Strings known;
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    const RunState state = read_run(*run);
    if (const TaskRecord* task = state.find(app.words()[0]); task != nullptr && !task->steps.empty()) {
      print_line(fmt::format("{}: {}, in {}", one_line(task->id), one_line(task->title), run->string()), Tone::strong);
      print_steps(*run, *task);
      return 0;
    }
    for (const TaskRecord& task : state.tasks()) {
      known.push_back(task.steps.empty() ? "" : task.id);
    }
  }
  std::erase(known, "");
  fail("no run has worked on a task `{}`.{}", one_line(app.words()[0]), suggestion(app.words()[0], known));
}

}  // namespace ralph
