#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/task_file.hpp"
#include "cli/views/json.hpp"
#include "cli/views/terminal.hpp"
#include "cli/views/width.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// Mermaid reads anything but letters as syntax, so the rest is written as entities.
std::string mermaid_label(const std::string& text) {
  std::string label;
  for (const char letter : one_line(text, 80)) {
    const bool is_plain = std::string_view("\"#&<>`\\%[]{}|;$*_").find(letter) == std::string_view::npos;
    label += is_plain ? std::string(1, letter) : fmt::format("#{};", static_cast<int>(letter));
  }
  return label;
}

void print_graph(const Plan& plan) {
  const auto node = [&](const Task& task) { return fmt::format("t{}", &task - plan.tasks().data() + 1); };
  print_line("flowchart TD");
  std::map<double, Strings> groups;
  for (const Task& task : plan.tasks()) {
    print_line(fmt::format("  {}[\"{}\"]{}", node(task), mermaid_label(task.id + ": " + task.title),
                           task.state == TaskState::done ? ":::done" : ""));
    for (const std::string& id : task.depends_on) {
      print_line(fmt::format("  {} --> {}", node(*plan.find(id)), node(task)));
    }
    if (task.group) {
      groups[*task.group].push_back(node(task));
    }
  }
  for (size_t number = 1; const auto& [group, nodes] : groups) {
    print_line(fmt::format("  subgraph g{}[\"Group {}\"]\n    {}\n  end", number, group, join(nodes, "\n    ")));
    if (number++ > 1) {
      print_line(fmt::format("  g{} --> g{}", number - 2, number - 1));
    }
  }
  print_line("  classDef done fill:#d3f2d9,stroke:#2c8a43,color:#14421f");
}

std::string awaited_text(const Plan& plan, const Task& task) {
  Strings awaited = plan.awaited(task);
  for (std::string& id : awaited) {
    const Task* other = plan.find(id);
    id += other == nullptr || other->is_open() ? "" : fmt::format(" ({})", word_for(other->state));
  }
  return awaited.empty() ? "" : "waits for " + some_of(awaited);
}

void print_task_row(const Plan& plan, const Task& task, const std::string& place, size_t id_width) {
  Strings facts{task.is_open() ? awaited_text(plan, task) : ""};
  facts.push_back(task.priority ? fmt::format("priority {}", *task.priority) : "");
  facts.push_back(task.group ? fmt::format("group {}", *task.group) : "");
  facts.push_back(task.criteria.empty() ? "" : fmt::format("criteria: {}", task.criteria.size()));
  facts.push_back(task.verify.empty() ? "" : "verify: " + one_line(join(task.verify, "; "), 60));
  std::erase(facts, "");
  print("  " + fit(place, 10), task.state == TaskState::done ? Tone::good
                               : task.is_open()              ? Tone::strong
                                                             : Tone::faint);
  print(fmt::format("{}  {}", fit(task.id, id_width), one_line(task.title, 100)));
  print_line(facts.empty() ? "" : "  (" + join(facts, "; ") + ")", Tone::faint);
}

void print_listing(const Ledger& ledger, const Plan& plan) {
  const Backlog& backlog = plan.backlog();
  const std::vector<const Task*> order = plan.order();
  const auto done = std::ranges::count(plan.tasks(), TaskState::done, &Task::state);
  print_line(fmt::format("{}{}: {}, {} done, {} open", ledger.name(),
                         backlog.shape.empty() ? "" : ", read as " + backlog.shape,
                         count_of(plan.tasks().size(), "task"), done, plan.open().size()),
             Tone::strong);
  if (!backlog.branch.empty()) {
    print_line("Branch: " + one_line(backlog.branch));
  }
  if (!backlog.checks.empty()) {
    print_line("Checks for every task: " + one_line(join(backlog.checks, "; "), 400));
  }
  std::vector<size_t> places(plan.tasks().size());
  for (size_t place = 0; const Task* task : order) {
    places[task - plan.tasks().data()] = ++place;
  }
  size_t id_width = 0;
  for (const Task& task : plan.tasks()) {
    id_width = std::clamp<size_t>(columns_of(task.id), id_width, 50);
  }
  print_line();
  for (size_t index = 0; const Task& task : plan.tasks()) {
    const size_t place = places[index++];
    print_task_row(plan, task,
                   place > 0        ? fmt::format("{}.", place)
                   : task.is_open() ? "stuck"
                                    : std::string(word_for(task.state)),
                   id_width);
  }
  if (!order.empty()) {
    print_line(fmt::format("\nNext: {}. The numbers give the order for one agent.", one_line(order.front()->id)));
  } else {
    print_line(plan.open().empty()
                   ? "\nNothing is open."
                   : "\nNothing is ready: the open tasks wait for ones that are cancelled or optional. Remove "
                     "those dependencies, or run an optional task with --task ID.");
  }
}

}  // namespace

int tasks_command(App& app) {
  const std::unique_ptr<Ledger> ledger = open_ledger(app);
  const std::shared_ptr<const Plan> plan = ledger->plan();
  if (app.config().flag("json")) {
    print_raw(tasks_json(*ledger, *plan));
  } else if (app.config().flag("graph")) {
    print_graph(*plan);
  } else {
    print_listing(*ledger, *plan);
  }
  return 0;
}

}  // namespace ralph
