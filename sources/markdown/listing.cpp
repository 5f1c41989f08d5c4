#include "listing.hpp"

#include <algorithm>
#include <unordered_map>

#include "body.hpp"
#include "source_common/ids.hpp"
#include "source_common/text.hpp"
#include "ticks.hpp"

namespace ralph::sources {
namespace {

constexpr size_t k_place_bytes = 160;

// The section that a task is in.
std::optional<size_t> section_around(const Plan& plan, const Item& task) {
  return plan.shape == Shape::headings && task.section ? plan.sections[*task.section].parent : task.section;
}

// "Phase 2 > Tests > 2. Machines"
std::string place_of(const Plan& plan, const Item& task) {
  std::string place(task.parent ? clip(plan.parents[*task.parent].title, k_place_bytes) : "");
  for (auto above = section_around(plan, task); above; above = plan.sections[*above].parent) {
    if (const Section& section = plan.sections[*above]; !section.is_document_title) {
      std::string outer(clip(section.title, k_place_bytes));
      append(outer, " > ", place);
      place = std::move(outer);
    }
  }
  return place;
}

std::optional<size_t> phase_section(const Plan& plan, const Item& task) {
  auto above = task.section;
  while (above && !plan.sections[*above].is_phase) {
    above = plan.sections[*above].parent;
  }
  return above;
}

bool starts_phase(const Plan& plan, const Item& previous, const Item& task) {
  const auto is_parallel = [](const Item& item) { return item.title.find("[P]") != std::string::npos; };
  switch (plan.shape) {
  case Shape::kiro:
    return true;
  case Shape::spec_kit:
    return !is_parallel(previous) || !is_parallel(task) || previous.section != task.section;
  default:
    return phase_section(plan, previous) != phase_section(plan, task);
  }
}

void number_phases(const Plan& plan, std::vector<Task>& tasks) {
  uint32_t phase = 1;
  for (size_t i = 1; i < tasks.size(); ++i) {
    phase += starts_phase(plan, plan.tasks[i - 1], plan.tasks[i]) ? 1 : 0;
    tasks[i].phase = phase;
  }
  tasks[0].phase = 1;
  if (phase == 1) {
    std::for_each(tasks.begin(), tasks.end(), [](Task& task) { task.phase = 0; });
  }
}

// Parents and numbered sections, which a task may wait for as a whole.
std::vector<TaskGroup> groups_of(const Plan& plan) {
  std::vector<TaskGroup> groups;
  groups.reserve(plan.parents.size());
  for (const Item& parent : plan.parents) {
    groups.push_back({std::string(label_of(parent.title).text), parent.title, parent.first_task, parent.end_task});
  }
  const auto tasks_before = [&](size_t line) {
    const auto is_before = [&](const Item& task) { return task.line < line; };
    return static_cast<size_t>(std::partition_point(plan.tasks.begin(), plan.tasks.end(), is_before)
                               - plan.tasks.begin());
  };
  for (const Section& section : plan.sections) {
    if (section.label != Label::Kind::none && !section.is_task && !section.is_document_title) {
      groups.push_back({"", section.title, tasks_before(section.line), tasks_before(section.end)});
    }
  }
  return groups;
}

std::string shape_name(const Plan& plan) {
  const auto boxes_in = [&](size_t begin, size_t end) {
    const auto lines = std::span(plan.page.lines).subspan(begin, end - begin);
    return static_cast<size_t>(
        std::count_if(lines.begin(), lines.end(), [](const Line& line) { return line.is_box(); }));
  };
  size_t within = 0;
  for (const std::vector<Item>* items : {&plan.tasks, &plan.parents}) {
    for (const Item& item : *items) {
      within += boxes_in(item.line, item.end);
    }
  }
  std::string name = within > plan.tasks.size() ? "nested checklist" : "checklist";
  if (plan.shape == Shape::headings) {
    name = plan.sections[plan.tasks[0].section.value_or(0)].is_story ? "story headings" : "task headings";
  } else if (plan.shape != Shape::checklist) {
    name = plan.shape == Shape::kiro ? "Kiro checklist" : "spec-kit checklist";
  }
  if (const size_t outside = boxes_in(0, plan.page.lines.size()) - within; outside > 0) {
    name += "; " + std::to_string(outside) + (outside == 1 ? " other box is not a task" : " other boxes are not tasks");
  }
  return name;
}

}  // namespace

std::vector<Task> identify_tasks(const Plan& plan) {
  std::unordered_map<std::string_view, size_t> uses;
  for (const Item& item : plan.tasks) {
    ++uses[label_of(item.title).text];
  }
  std::vector<Task> tasks;
  tasks.reserve(plan.tasks.size());
  for (const Item& item : plan.tasks) {
    const std::string_view label = label_of(item.title).text;
    tasks.push_back({.id = std::string(uses[label] == 1 ? label : ""),
                     .title = item.title,
                     .line = plan.document.line_number(plan.document.span_of(plan.page.lines[item.line].raw).begin)});
  }
  assign_ids(tasks);
  return tasks;
}

Backlog list_tasks(const Plan& plan) {
  Backlog backlog{.tasks = identify_tasks(plan), .shape = shape_name(plan)};
  std::vector<Reference> references;
  for (size_t i = 0; i < plan.tasks.size(); ++i) {
    Task& task = backlog.tasks[i];
    task.state = state_of(plan, plan.tasks[i]);
    read_body(plan, i, task, references);
    if (const std::string place = place_of(plan, plan.tasks[i]); !place.empty()) {
      append(task.details, "\n\n", "Part of: " + place);
    }
  }
  number_phases(plan, backlog.tasks);
  resolve(backlog.tasks, groups_of(plan), references);
  read_surroundings(plan, backlog);
  return backlog;
}

}  // namespace ralph::sources
