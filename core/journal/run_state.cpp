#include "journal/run_state.hpp"

#include <algorithm>
#include <unordered_set>

#include "system/text.hpp"

namespace ralph {
namespace {

constexpr size_t k_most_recent_tools = 3;

}  // namespace

void Totals::add(const Spend& spend) {
  input += spend.input;
  cache_read += spend.cache_read;
  cache_write += spend.cache_write;
  output += spend.output;
  priced_usd += spend.cost_usd.value_or(0);
  ++(spend.cost_usd ? priced : unpriced);
}

void Totals::add(const AgentEnded& run) {
  for (const Spend& spend : run.usage) {
    add(spend);
  }
  unpriced += run.usage.empty() && run.outcome == Outcome::Kind::finished ? 1 : 0;
  agent_seconds += run.seconds;
}

void RunState::apply(const Event& event) {
  ++m_revision;
  m_clock_has_stopped |= m_ended || std::holds_alternative<RecoveryStarted>(event.body);
  m_last_event = m_clock_has_stopped ? m_last_event : event.time;
  std::visit([&](const auto& body) { on(body); }, event.body);
}

const TaskRecord* RunState::find(const std::string& id) const {
  const auto found = m_index.find(id);
  return found == m_index.end() ? nullptr : &m_tasks[found->second];
}

TaskRecord& RunState::record_of(const std::string& id) {
  const auto [found, is_new] = m_index.try_emplace(id, m_tasks.size());
  TaskRecord& task = is_new ? m_tasks.emplace_back(TaskRecord{.id = id}) : m_tasks[found->second];
  task.revision = m_revision;
  return task;
}

std::vector<const TaskRecord*> RunState::records(const std::set<size_t>& indexes) const {
  std::vector<const TaskRecord*> tasks;
  std::ranges::transform(indexes, std::back_inserter(tasks), [&](size_t index) { return &m_tasks[index]; });
  return tasks;
}

std::vector<const TaskRecord*> RunState::running() const {
  std::vector<const TaskRecord*> tasks = records(m_running);
  std::ranges::sort(tasks, {}, &TaskRecord::slot);
  return tasks;
}

std::vector<const TaskRecord*> RunState::put_down() const { return records(m_put_down); }

bool RunState::is_in_scope(const TaskRecord& task) const { return m_run.only.empty() || contains(m_run.only, task.id); }

size_t RunState::stranded() const {
  if (!m_stranded) {
    m_stranded = count_stranded();
  }
  return *m_stranded;
}

size_t RunState::count_stranded() const {
  std::vector<const TaskRecord*> stuck = put_down();
  std::erase_if(stuck, [](const TaskRecord* task) { return task->requeued || !task->is_open(); });
  if (stuck.empty()) {
    return 0;
  }
  std::unordered_map<std::string_view, std::vector<const TaskRecord*>> dependents;
  for (const TaskRecord& task : m_tasks) {
    for (const std::string& id : task.depends_on) {
      dependents[id].push_back(&task);
    }
  }
  std::unordered_set<const TaskRecord*> seen(stuck.begin(), stuck.end());
  size_t count = 0;
  for (size_t next = 0; next < stuck.size(); ++next) {
    for (const TaskRecord* task : dependents[stuck[next]->id]) {
      if (task->is_open() && !task->running && seen.insert(task).second) {
        stuck.push_back(task);
        count += is_in_scope(*task) ? 1 : 0;
      }
    }
  }
  return count;
}

double RunState::seconds_waited() const {
  const bool holds_work_up = m_wait && m_wait->fallback.empty();
  return m_earlier_waits + (holds_work_up ? std::max(std::min(m_wait->until, m_last_event) - m_wait_started, 0.0) : 0);
}

double RunState::seconds_worked(const TaskRecord& task) const {
  return std::max(m_last_event - task.started - (seconds_waited() - task.waited_before), 0.0);
}

std::vector<TaskHeld> RunState::held() const {
  std::vector<TaskHeld> all;
  for (const TaskHeld& carried : m_run.held) {
    const TaskRecord* task = find(carried.task);
    if (task == nullptr || !carried.is_of(task->title, m_run.target)) {
      all.push_back(carried);
    }
  }
  for (const TaskRecord& task : m_tasks) {
    if (task.held && task.held->title == task.title) {
      all.push_back(*task.held);
    }
  }
  return all;
}

void RunState::on(const RunStarted& event) {
  if (event.version > k_journal_version) {
    fail("the journal of run {} has format {}, and this ralph reads up to {}. Use the newer ralph that wrote it.",
         event.run, event.version, k_journal_version);
  }
  m_run = event;
  m_started = m_last_event;
}

void RunState::on(const BacklogRead& event) {
  for (TaskRecord& task : m_tasks) {
    task.listed = false;
    task.revision = m_revision;
  }
  m_done = m_open = 0;
  m_stranded.reset();
  for (const TaskSummary& listed : event.tasks) {
    TaskRecord& task = record_of(listed.id);
    task.title = task.running ? task.title : listed.title;
    task.state = listed.state;
    task.depends_on = listed.depends_on;
    task.listed = true;
    m_done += task.state == TaskState::done ? 1 : 0;
    m_open += task.is_open() ? 1 : 0;
  }
  for (const TaskHeld& carried : m_run.held) {
    if (const TaskRecord* task = find(carried.task);
        task != nullptr && task->started == 0 && carried.is_of(task->title, m_run.target)) {
      TaskRecord& held = record_of(carried.task);
      held.held = carried;
      held.requeued |= is_in_scope(held) && !contains(m_run.passed_over, held.id);
      m_put_down.insert(m_index.at(held.id));
    }
  }
}

void RunState::on(const TaskStarted& event) {
  TaskRecord& task = record_of(event.task);
  task.title = event.title;
  task.running = true;
  task.requeued = false;
  m_running.insert(m_index.at(task.id));
  m_put_down.erase(m_index.at(task.id));
  task.slot = event.slot;
  task.folder = event.folder;
  task.started = m_last_event;
  task.waited_before = seconds_waited();
  task.ended = 0;
  task.failed_attempts = task.held && task.held->hold == Hold::interrupted ? task.held->attempts : 0;
  task.saved.reset();
  task.failure.reset();
}

void RunState::on(const AttemptStarted& event) {
  TaskRecord& task = record_of(event.task);
  task.attempt = event.attempt;
  task.unsaved_since = task.base = event.base;
}

void RunState::on(const AgentStarted& event) {
  if (m_wait && m_wait->until <= m_last_event) {
    end_wait();
  }
  if (!event.task.empty()) {
    TaskRecord& task = record_of(event.task);
    const std::string what = event.engine + (event.model.empty() ? "" : ":" + event.model);
    task.steps.push_back({false, event.role, what, event.transcript, task.attempt, task.slot, m_last_event});
  }
}

void RunState::on(const ToolCalled& event) {
  if (!event.task.empty()) {
    std::vector<ToolCalled>& tools = record_of(event.task).tools;
    if (tools.size() == k_most_recent_tools) {
      tools.erase(tools.begin());
    }
    tools.push_back(event);
  }
}

void RunState::on(const AgentEnded& event) {
  m_totals.add(event);
  for (const Spend& spend : event.usage) {
    m_by_model[spend.model].add(spend);
  }
  if (!event.task.empty()) {
    TaskRecord& task = record_of(event.task);
    const double before = task.totals.priced_usd;
    task.totals.add(event);
    if (!task.steps.empty()) {
      task.steps.back().priced_usd = task.totals.priced_usd - before;
    }
    end_step(event.task, word_for(event.outcome));
  }
}

void RunState::on(const WorkSaved& event) {
  TaskRecord& task = record_of(event.task);
  task.unsaved_since.clear();
  task.saved = event;
}

void RunState::on(const CheckStarted& event) {
  TaskRecord& task = record_of(event.task);
  task.steps.push_back({true, event.name, event.command, event.log, task.attempt, task.slot, m_last_event});
}

void RunState::on(const CheckEnded& event) {
  if (event.result != CheckResult::excused) {
    end_step(event.task, word_for(event.result));
    return;
  }
  std::vector<Step>& steps = record_of(event.task).steps;
  const auto failed =
      std::find_if(steps.rbegin(), steps.rend(), [&](const Step& step) { return step.name == event.name; });
  if (failed != steps.rend()) {
    failed->result = word_for(event.result);
  }
}

void RunState::end_step(const std::string& id, std::string_view result) {
  TaskRecord& task = record_of(id);
  task.tools = std::vector<ToolCalled>();
  if (!task.steps.empty()) {
    task.steps.back().ended = m_last_event;
    task.steps.back().result = result;
  }
}

void RunState::on(const AttemptFailed& event) {
  TaskRecord& task = record_of(event.task);
  task.failure = event;
  if (!task.steps.empty() && task.steps.back().failure.empty()) {
    task.steps.back().failure = event.reason;
  }
  task.failed_attempts = event.attempt;
  task.landing.reset();
  if (task.saved) {
    task.saved->finished = false;
  }
}

void RunState::on(const LandingStarted& event) { record_of(event.task).landing = event; }

TaskRecord& RunState::end_task(const std::string& id) {
  TaskRecord& task = record_of(id);
  task.running = false;
  task.ended = m_last_event;
  m_running.erase(m_index.at(id));
  return task;
}

void RunState::on(const TaskLanded& event) {
  TaskRecord& task = end_task(event.task);
  m_seconds_to_land += task.started > 0 ? seconds_worked(task) : 0;
  m_open -= task.is_open() ? 1 : 0;
  m_done += task.listed && task.state != TaskState::done ? 1 : 0;
  ++m_landed;
  task.state = TaskState::done;
  task.landed = event;
  task.landing.reset();
  task.held.reset();
  task.saved.reset();
}

void RunState::on(const TaskRefined& event) { end_task(event.task).held.reset(); }

void RunState::on(const TaskHeld& event) {
  TaskRecord& task = end_task(event.task);
  m_put_down.insert(m_index.at(task.id));
  m_stranded.reset();
  task.held = event;
  task.unsaved_since.clear();
  task.landing.reset();
}

void RunState::on(const TaskRequeued& event) {
  record_of(event.task).requeued = true;
  m_stranded.reset();
}

void RunState::on(const WorkDiscarded& event) {
  if (const TaskRecord* task = find(event.task); task != nullptr && task->held && task->held->branch == event.branch) {
    record_of(event.task).held.reset();
    m_put_down.erase(m_index.at(event.task));
    m_stranded.reset();
  }
}

void RunState::on(const WaitStarted& event) {
  end_wait();
  m_wait = event;
  m_wait_started = m_last_event;
}

void RunState::end_wait() {
  m_earlier_waits = seconds_waited();
  m_wait.reset();
}

void RunState::on(const TaskUndone& event) {
  TaskRecord& task = record_of(event.task);
  if (task.listed && task.state == TaskState::done) {
    --m_done;
    ++m_open;
  }
  m_landed -= task.landed ? 1 : 0;
  task.state = TaskState::open;
  task.landed.reset();
  task.undone = true;
}

}  // namespace ralph
