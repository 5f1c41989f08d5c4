#include "plan.hpp"

#include <algorithm>

#include "source_common/text.hpp"

namespace ralph::sources {
namespace {

// Finds the boxes that are tasks: the outer ones, except that box 2.1 makes box 2 a parent.
class ChecklistReader {
public:
  explicit ChecklistReader(Plan& plan) : m_plan(plan), m_lines(plan.page.lines) {}

  void read() {
    for (size_t i = 0; i < m_lines.size(); ++i) {
      if (m_lines[i].is_heading()) {
        m_section = m_section ? *m_section + 1 : 0;
        end_text(i);
        m_open.clear();
      } else if (!m_lines[i].is_box()) {
        read_text(i);
      } else if (!m_section || !m_plan.sections[*m_section].holds_no_work) {
        read_box(i);
      }
    }
    end_text(m_lines.size());
    for (size_t i = 0; i < m_plan.tasks.size(); ++i) {
      for (auto above = m_plan.tasks[i].parent; above; above = m_plan.parents[*above].parent) {
        m_plan.parents[*above].end_task = i + 1;
      }
    }
  }

private:
  // A box that the next may belong to. All but the last are parents; the last is the latest task.
  struct Open {
    std::string number;
    uint32_t indent = 0;
    bool takes_nested = true;
    std::optional<size_t> parent{};
  };

  void end_text(size_t line) {
    if (!m_plan.tasks.empty() && m_plan.tasks.back().end == 0) {
      m_plan.tasks.back().end = line;
    }
  }

  void read_text(size_t index) {
    const Line& line = m_lines[index];
    const bool starts_block = line.blanks_before > 0 || line.kind == Line::Kind::item || line.kind == Line::Kind::rule;
    if (line.kind == Line::Kind::code || !starts_block || m_open.empty() || line.indent > m_open.back().indent) {
      return;
    }
    if (line.kind == Line::Kind::rule || (line.kind == Line::Kind::item && line.indent < m_open.back().indent)) {
      end_text(index);
    }
    for (Open& open : m_open) {
      open.takes_nested = open.takes_nested && line.indent > open.indent;
    }
  }

  void read_box(size_t index) {
    Item item{.line = index, .section = m_section, .title = marks_of(m_lines[index].body).plain_title()};
    const Label label = label_of(item.title);
    const std::string number(label.kind == Label::Kind::number ? label.text : "");
    const uint32_t indent = m_lines[index].indent;
    const auto numbers_it = [&](const Open& open) {
      return !open.number.empty() && number.starts_with(open.number) && number.substr(open.number.size(), 1) == ".";
    };
    while (!m_open.empty() && !numbers_it(m_open.back())
           && !(m_open.back().takes_nested && indent >= m_open.back().indent + 2)) {
      m_open.pop_back();
    }
    if (!m_open.empty() && !m_open.back().parent && !numbers_it(m_open.back())) {
      return;
    }
    end_text(index);
    if (!m_open.empty() && !m_open.back().parent) {
      m_open.back().parent = make_latest_task_a_parent();
    }
    if (m_open.size() == k_max_depth) {
      throw m_plan.document.too_deep(m_plan.document.span_of(m_lines[index].raw).begin);
    }
    item.parent = m_open.empty() ? std::nullopt : m_open.back().parent;
    m_open.push_back({number, indent});
    m_plan.tasks.push_back(std::move(item));
  }

  size_t make_latest_task_a_parent() {
    m_plan.parents.push_back(std::move(m_plan.tasks.back()));
    m_plan.tasks.pop_back();
    m_plan.parents.back().first_task = m_plan.tasks.size();
    return m_plan.parents.size() - 1;
  }

  Plan& m_plan;
  const std::vector<Line>& m_lines;
  std::optional<size_t> m_section;
  std::vector<Open> m_open;
};

Shape checklist_shape(const Plan& plan) {
  const std::vector<Line>& lines = plan.page.lines;
  if (is_spec_kit(lines)) {
    return Shape::spec_kit;
  }
  const bool cites_requirements = std::any_of(lines.begin(), lines.end(), [](const Line& line) {
    return line.kind == Line::Kind::item && line.body.starts_with("_Requirements:");
  });
  return cites_requirements || !plan.parents.empty() ? Shape::kiro : Shape::checklist;
}

Error no_tasks(const Plan& plan) {
  for (const Line& line : plan.page.lines) {
    if (line.kind == Line::Kind::code && marks_of(line.body).box) {
      return plan.document.error(plan.document.span_of(line.raw).begin,
                                 "the file has no tasks: this box is inside a code block or a comment; take it out, "
                                 "and indent it by fewer than four spaces");
    }
  }
  return Error("the file has no tasks; write each as `- [ ] what to do`, or as a heading `### Task 1: what to do`");
}

}  // namespace

Plan::Plan(const Document& source) : document(source), page(read_page(source)), sections(read_sections(page.lines)) {
  for (size_t i = 0; i < sections.size(); ++i) {
    if (sections[i].is_task) {
      shape = Shape::headings;
      tasks.push_back({.line = sections[i].line, .end = sections[i].end, .section = i, .title = sections[i].title});
    }
  }
  if (tasks.empty()) {
    ChecklistReader(*this).read();
    shape = checklist_shape(*this);
  }
  if (tasks.empty()) {
    throw no_tasks(*this);
  }
}

Marks Plan::marks(const Item& item) const {
  const Line& line = page.lines[item.line];
  return line.is_heading() ? heading_marks(line.body) : marks_of(line.body);
}

}  // namespace ralph::sources
