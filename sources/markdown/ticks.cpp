#include "ticks.hpp"

#include <algorithm>

#include "source_common/text.hpp"

namespace ralph::sources {
namespace {

bool is_settled(TaskState state) { return state != TaskState::open && state != TaskState::started; }

// The boxes that a heading needs ticked.
std::vector<Marks> required_boxes(const Plan& plan, const Item& task) {
  std::vector<Marks> boxes;
  for (size_t i = task.line + 1; i < task.end; ++i) {
    if (const Line& line = plan.page.lines[i]; line.is_box() && !marks_of(line.body).exemption()) {
      boxes.push_back(marks_of(line.body));
    }
  }
  return boxes;
}

size_t count_in_state(const std::vector<Marks>& boxes, TaskState state) {
  return static_cast<size_t>(
      std::count_if(boxes.begin(), boxes.end(), [&](const Marks& box) { return box.box_state == state; }));
}

// Empty for "Status: 200", and for a template's "Status: open | done".
std::string_view status_word(const FieldLine& field) {
  if (field.field != Field::status || fold(field.key) != "status"
      || field.value.find_first_of("|/") != std::string_view::npos) {
    return {};
  }
  const std::string_view phrase = before_remark(field.value);
  const std::string_view word = trim_end(std::string_view(field.value.begin(), phrase.end()));
  return state_named(word) && phrase.find_first_of(k_digits) != 0 ? word : std::string_view();
}

TaskState heading_state(const Plan& plan, const Item& task) {
  const Marks marks = plan.marks(task);
  const TaskState status = state_named(status_of(plan, task).value_or(Status{}).word).value_or(TaskState::open);
  if (marks.state() == TaskState::done || status == TaskState::done) {
    return TaskState::done;
  }
  const std::vector<Marks> boxes = required_boxes(plan, task);
  const size_t ticked = count_in_state(boxes, TaskState::done);
  // Over boxes of which none is ticked, a ✅ is decoration.
  const bool has_badge = !marks.badge_before.empty() || !marks.badge_after.empty();
  if (has_badge ? ticked > 0 || boxes.empty() : !marks.box && ticked > 0 && ticked == boxes.size()) {
    return TaskState::done;
  }
  if (marks.state() != TaskState::open || status != TaskState::open) {
    return is_settled(marks.state()) || status == TaskState::open ? marks.state() : status;
  }
  return count_in_state(boxes, TaskState::started) > 0 ? TaskState::started : TaskState::open;
}

std::optional<TaskState> inherited_exemption(const Plan& plan, const Item& task) {
  for (auto above = task.parent; above; above = plan.parents[*above].parent) {
    if (const auto exemption = plan.marks(plan.parents[*above]).exemption()) {
      return exemption;
    }
  }
  return std::nullopt;
}

// A mark that is added or taken away can combine with the title's own, as in `~~~~title~~~~`.
bool keeps_titles(const Plan& plan, const Document& changed) {
  return std::ranges::equal(plan.tasks, Plan(changed).tasks, {}, &Item::title, &Item::title);
}

class TickWriter {
public:
  TickWriter(const Plan& plan, const Item& task, TaskState state)
      : m_plan(plan), m_task(task), m_state(state), m_marks(plan.marks(task)), m_tick(tick_letter()) {}

  std::string write() {
    if (m_plan.shape == Shape::headings) {
      write_heading();
    } else {
      set_box(m_marks, m_state);
      set_star();
      write_parents();
    }
    set_strike();
    return m_edits.applied_to(m_plan.document);
  }

private:
  std::string_view tick_letter() const {
    for (const Line& line : m_plan.page.lines) {
      const auto box = line.is_box() || line.is_heading() ? marks_of(line.body).box : std::nullopt;
      if (box && is_among(trim(*box), "x X")) {
        return trim(*box);
      }
    }
    return m_plan.shape == Shape::spec_kit ? "X" : "x";
  }

  std::string_view mark_for(TaskState state) const {
    if (state == TaskState::done) {
      return m_tick;
    }
    return state == TaskState::started ? "-" : " ";
  }

  void replace(std::string_view part, std::string_view text) { m_edits.replace(m_plan.document.span_of(part), text); }

  void set_box(const Marks& marks, TaskState state) {
    const TaskState shown = state == TaskState::done || state == TaskState::started ? state : TaskState::open;
    if (marks.box && marks.box_state != shown) {
      replace(*marks.box, mark_for(shown));
    }
  }

  void set_star() {
    if (m_state == TaskState::optional && m_marks.star.empty() && !inherited_exemption(m_plan, m_task)) {
      replace(m_marks.star, is_blank(*m_marks.star.data()) ? "*" : "* ");
    } else if (!is_settled(m_state) && !m_marks.star.empty()) {
      replace(m_marks.star, "");
    }
  }

  void set_strike() {
    const std::string_view struck = m_marks.struck;
    if (m_state == TaskState::cancelled && struck.empty() && !m_status_says_it
        && !inherited_exemption(m_plan, m_task)) {
      replace(m_marks.title.substr(0, 0), "~~");
      replace(m_marks.title.substr(m_marks.title.size()), "~~");
    } else if (m_state != TaskState::cancelled && m_state != TaskState::done && !struck.empty()) {
      replace(struck.substr(0, 2), "");
      replace(struck.substr(struck.size() - 2), "");
    }
  }

  // A parent is ticked with its last required task, and unticked with any.
  void write_parents() {
    for (auto above = m_task.parent; above; above = m_plan.parents[*above].parent) {
      const Item& parent = m_plan.parents[*above];
      const auto tasks = std::span(m_plan.tasks).subspan(parent.first_task, parent.end_task - parent.first_task);
      const bool others_settled = std::all_of(tasks.begin(), tasks.end(), [&](const Item& task) {
        return &task == &m_task || is_settled(m_plan.marks(task).state());
      });
      if (m_state == TaskState::done && others_settled) {
        set_box(m_plan.marks(parent), TaskState::done);
      } else if (!is_settled(m_state) && m_plan.marks(parent).box_state == TaskState::done) {
        set_box(m_plan.marks(parent), TaskState::open);
      }
    }
  }

  void write_heading() {
    if (const auto status = status_of(m_plan, m_task)) {
      write_status(status->word);
    }
    const bool boxes_say_it = write_boxes(required_boxes(m_plan, m_task));
    const bool said = m_status_says_it || boxes_say_it || m_state == TaskState::open || m_state == TaskState::cancelled;
    const std::string_view heading = m_plan.page.lines[m_task.line].body;
    if (m_marks.box && m_state == TaskState::open && box_was_added()) {
      replace(heading.substr(
                  0, heading.size() - trim_start(heading.substr(m_marks.box->size() + 2 + m_marks.star.size())).size()),
              "");
    } else if (m_marks.box) {
      set_box(m_marks, m_state);
      set_star();
    } else if (!said) {
      replace(heading.substr(0, 0),
              "[" + std::string(mark_for(m_state)) + (m_state == TaskState::optional ? "]* " : "] "));
    }
    if (m_state != TaskState::done) {
      replace(m_marks.badge_before, "");
      replace(m_marks.badge_after, "");
    }
  }

  // Where no heading has an empty box, the boxes are only there to say what is done.
  bool box_was_added() const {
    return !m_plan.sections[m_task.section.value_or(0)].needs_its_box
           && std::none_of(m_plan.tasks.begin(), m_plan.tasks.end(), [&](const Item& task) {
                const Marks marks = m_plan.marks(task);
                return marks.box && marks.state() == TaskState::open;
              });
  }

  // True if the boxes now say the new state.
  bool write_boxes(const std::vector<Marks>& boxes) {
    const bool all_ticked = count_in_state(boxes, TaskState::done) == boxes.size();
    bool to_start = m_state == TaskState::started && !m_status_says_it && !m_marks.box;
    for (const Marks& box : boxes) {
      if (m_state == TaskState::done) {
        set_box(box, TaskState::done);
      } else if (all_ticked || box.box_state != TaskState::done) {
        set_box(box, std::exchange(to_start, false) ? TaskState::started : TaskState::open);
      }
    }
    return !boxes.empty() && m_state != TaskState::optional;
  }

  void write_status(std::string_view value) {
    m_status_says_it = true;
    if (state_named(value) == m_state) {
      return;
    }
    for (const Item& task : m_plan.tasks) {
      const std::string_view word = status_of(m_plan, task).value_or(Status{}).word;
      if (is_plain_state_word(word) && state_named(word) == m_state) {
        replace(value, word);
        return;
      }
    }
    replace(value, state_word(m_state, skip_decoration(value), Field::status));
  }

  const Plan& m_plan;
  const Item& m_task;
  TaskState m_state;
  Marks m_marks;
  std::string_view m_tick;
  bool m_status_says_it = false;
  Edits m_edits;
};

}  // namespace

std::optional<Status> status_of(const Plan& plan, const Item& task) {
  for (size_t i = task.line + 1; plan.shape == Shape::headings && i < task.end; ++i) {
    const Line& line = plan.page.lines[i];
    if (line.is_heading()) {
      break;
    }
    if ((line.kind != Line::Kind::text && line.kind != Line::Kind::item) || line.indent >= 2) {
      continue;
    }
    const std::vector<FieldLine> fields = fields_of(line.body);
    for (const FieldLine& field : fields) {
      if (const std::string_view word = status_word(field); !word.empty()) {
        return Status{i, word, fields.size() == 1 && word == field.value};
      }
    }
  }
  return std::nullopt;
}

TaskState state_of(const Plan& plan, const Item& task) {
  if (plan.shape == Shape::headings) {
    return heading_state(plan, task);
  }
  const TaskState own = plan.marks(task).state();
  return own == TaskState::done ? own : inherited_exemption(plan, task).value_or(own);
}

std::string with_state(const Plan& plan, const Item& task, TaskState state) {
  if (state_of(plan, task) == state) {
    return std::string(plan.document.bytes());
  }
  const size_t offset = plan.document.span_of(plan.page.lines[task.line].raw).begin;
  if (state != TaskState::done && inherited_exemption(plan, task).value_or(state) != state) {
    throw plan.document.error(offset, "this task's parent is set aside; reopen the parent first");
  }
  std::string changed = TickWriter(plan, task, state).write();
  if (state != TaskState::done && !keeps_titles(plan, Document(changed))) {
    throw plan.document.error(offset, "the marks in this title cannot be told from those of its state; remove them");
  }
  return changed;
}

}  // namespace ralph::sources
