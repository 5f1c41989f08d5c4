#include "cli/monitor/monitor.hpp"

#include "cli/views/event_text.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr size_t k_most_remembered = 12;
constexpr ptrdiff_t k_all_the_way = INT32_MAX;

}  // namespace

Monitor::Monitor(const Store& store, const Repository& repository) : m_repository(repository), m_run(store) {}

void Monitor::refresh() {
  if (m_run.refresh([&](const Event& event) { remember(event); })) {
    m_tasks.refresh();
  }
  if (m_commits_are_stale && !m_run.run_folder().empty()) {
    read_commits();
  }
}

void Monitor::remember(const Event& event) {
  if (std::holds_alternative<RunStarted>(event.body)) {
    m_activity.clear();
  }
  m_commits_are_stale |= m_activity.empty() || std::holds_alternative<TaskLanded>(event.body)
                         || std::holds_alternative<RunEnded>(event.body);
  if (std::holds_alternative<ToolCalled>(event.body)) {  // The bulk of a journal, and the transcript shows them.
    return;
  }
  if (const std::optional<EventText> line = describe(event, m_run.state()); line && !line->is_detail) {
    m_activity.push_back({{local_time(event.time, "%H:%M:%S "), Tone::faint}, {one_line(line->text, 400), line->tone}});
    if (m_activity.size() > k_most_remembered) {
      m_activity.pop_front();
    }
  }
}

void Monitor::read_commits() {
  m_commits_are_stale = false;
  m_commits.clear();
  const Completed log =
      m_repository.git().attempt({"log", fmt::format("-{}", k_most_remembered), "--no-show-signature", "--no-color",
                                  "--format=%h %s", "refs/heads/" + m_run.state().run().target, "--"});
  for (const std::string_view line : split(log.output, '\n')) {
    const size_t space = std::min(line.find(' '), line.size());
    m_commits.push_back({{std::string(line.substr(0, space)), Tone::warning}, {" " + one_line(line.substr(space))}});
  }
}

bool Monitor::press(const std::string& key) {
  if (key.empty()) {
    return true;
  }
  m_message.clear();
  if (std::exchange(m_asks_to_stop, false) && key != "quit") {
    if (key == "y" || key == "!") {
      send({key == "y" ? Order::Kind::stop : Order::Kind::interrupt}, "Stopping.");
    }
  } else if (key == "q" || key == "escape" || key == "quit") {
    return false;
  } else if (key == "r") {
    m_detail.reload();
    m_commits_are_stale = true;
  } else if (!move(key)) {
    steer(key);
  }
  return true;
}

bool Monitor::move(const std::string& key) {
  const std::map<std::string, ptrdiff_t> in_list{
      {"up", -1},           {"k", -1},      {"down", 1},  {"j", 1}, {"g", -k_all_the_way},
      {"G", k_all_the_way}, {"K", -m_page}, {"J", m_page}};
  const std::map<std::string, ptrdiff_t> in_pane{{"page-up", -m_page},     {"b", -m_page},
                                                 {"page-down", m_page},    {" ", m_page},
                                                 {"home", -k_all_the_way}, {"end", k_all_the_way}};
  const int tab = static_cast<int>(m_detail.tab());
  const std::map<std::string, int> to_tab{
      {"\t", tab + 1}, {"right", tab + 1}, {"l", tab + 1}, {"left", tab + 2}, {"back-tab", tab + 2},
      {"h", tab + 2},  {"1", 0},           {"2", 1},       {"3", 2}};
  if (in_list.contains(key)) {
    m_tasks.move(in_list.at(key));
  } else if (in_pane.contains(key)) {
    m_tasks.move(0);  // What is being read must not be replaced by another task.
    m_detail.scroll(in_pane.at(key));
  } else if (to_tab.contains(key)) {
    m_detail.select(static_cast<Detail::Tab>(to_tab.at(key) % 3));
  }
  return in_list.contains(key) || in_pane.contains(key) || to_tab.contains(key);
}

void Monitor::steer(const std::string& key) {
  const TaskRecord* task = m_tasks.selected();
  if (key == "t" && (task == nullptr || !task->held || task->running || !task->is_open())) {
    m_message = "Only a task that was put down can be retried.";
  } else if (contains({"p", "s", "t"}, key) && !m_run.store().runner()) {
    m_message = key == "t" ? fmt::format("Nothing is running. To try it again: ralph retry {}",
                                         shell_quoted({one_line(task->id)}))
                           : "Nothing is running.";
  } else if (key == "t") {
    send({Order::Kind::retry, task->id}, "It will be tried again when a slot is free.");
  } else if (key == "p") {
    const bool is_paused = m_run.state().steering() == "paused";
    send({is_paused ? Order::Kind::resume : Order::Kind::pause},
         is_paused ? "Resumed." : "Pausing: running tasks go on to their end, and no other starts.");
  } else {
    m_asks_to_stop = key == "s";
  }
}

void Monitor::send(const Order& order, std::string confirmation) {
  try {
    require_heeded(order, m_run.state());
    send_order(m_run.store(), order);
    m_message = std::move(confirmation);
  } catch (const Error& error) {
    m_message = error.what();
  }
}

}  // namespace ralph
