#include "body.hpp"

#include <algorithm>
#include <unordered_set>

#include "source_common/text.hpp"
#include "ticks.hpp"

namespace ralph::sources {
namespace {

using LineRefs = std::vector<const Line*>;

size_t margin_of(const Line& line) { return line.raw.size() - skip(line.raw, " \t").size(); }

// The lines without their common margin, and without boxes: a tick must not change the text.
std::string joined(const LineRefs& lines) {
  const auto last =
      std::find_if(lines.rbegin(), lines.rend(), [](const Line* line) { return line->kind != Line::Kind::rule; });
  const std::span kept(lines.begin(), last.base());
  size_t margin = std::string_view::npos;
  for (const Line* line : kept) {
    margin = std::min(margin, margin_of(*line));
  }
  std::string text;
  for (const Line* line : kept) {
    text.append(text.empty() ? 0 : std::min(line->blanks_before + 1, line->kind == Line::Kind::code ? 3U : 2U), '\n');
    if (line->is_box()) {
      const Marks marks = marks_of(line->body);
      text.append(line->raw.begin() + margin, line->body.begin());
      text.append(marks.star.empty() ? "" : "(optional) ").append(marks.title);
    } else {
      text.append(trim_end(line->raw.substr(margin)));
    }
  }
  return text;
}

struct CodeSpans {
  std::vector<std::string_view> spans;
  std::string between;
};

CodeSpans code_spans(std::string_view text) {
  CodeSpans found;
  for (size_t open = 0; (open = text.find('`')) != std::string_view::npos;) {
    const size_t close = text.find('`', open + 1);
    if (close == std::string_view::npos) {
      break;
    }
    found.between.append(text.substr(0, open)).append(" ");
    if (const std::string_view span = trim(text.substr(open + 1, close - open - 1)); !span.empty()) {
      found.spans.push_back(span);
    }
    text.remove_prefix(close + 1);
  }
  found.between.append(text);
  return found;
}

// "`a` prints nothing" is prose: the command's exit status may not be the point.
void add_commands(std::string_view text, Strings& commands) {
  const CodeSpans code = code_spans(text);
  const std::string words = fold(code.between, " ");
  const auto fillers = split(words, " ");
  if (code.spans.empty() && !as_command(text).empty()) {
    commands.emplace_back(as_command(text));
  } else if (std::all_of(fillers.begin(), fillers.end(),
                         [](std::string_view word) { return is_among(word, "run and then pass passes succeeds"); })) {
    commands.insert(commands.end(), code.spans.begin(), code.spans.end());
  }
}

void add_paths(std::string_view text, Strings& paths) {
  const CodeSpans code = code_spans(text);
  for (const std::string_view path : code.spans.empty() ? split(text, ",") : code.spans) {
    if (path.find(' ') == std::string_view::npos ? !means_nothing(path) : !code.spans.empty()) {
      paths.emplace_back(path);
    }
  }
}

class BodyReader {
public:
  BodyReader(const Plan& plan, size_t index, Task& task, std::vector<Reference>& references)
      : m_plan(plan), m_item(plan.tasks[index]), m_index(index), m_task(task), m_references(references) {}

  void read() {
    const std::optional<Status> status = status_of(m_plan, m_item);
    for (size_t i = m_item.line + 1; i < m_item.end; ++i) {
      if (!status || i != status->line) {
        read_line(m_plan.page.lines[i]);
      } else if (!status->fills_line) {
        read_beside_status(m_plan.page.lines[i], status->word);
      }
    }
    m_task.details = joined(m_details);
    if (!m_script.empty()) {
      m_task.verify.push_back(joined(m_script));
    }
    read_title();
  }

private:
  void read_beside_status(const Line& line, std::string_view word) {
    m_status_text.assign(line.raw.begin(), word.begin()).append(trim_start({word.end(), line.raw.end()}));
    m_status_line = {.raw = m_status_text, .blanks_before = line.blanks_before};
    m_details.push_back(&m_status_line);
    m_criterion = nullptr;
    m_label.reset();
    for (const FieldLine& field : fields_of(line.body)) {
      set(field, field.value);
    }
  }

  void read_line(const Line& line) {
    if (m_criterion != nullptr && continues_criterion(line)) {
      const std::string_view text = trim(line.raw);
      m_task.criteria.back().append(line.kind == Line::Kind::text && line.blanks_before == 0 ? " " : "\n").append(text);
      return;
    }
    m_criterion = nullptr;
    if (m_label && ends_list(line)) {
      m_label.reset();
    }
    const bool under_criteria = m_label && m_label->field == Field::criteria;
    if ((line.is_listed() && under_criteria) || (line.is_box() && is_story())) {
      add_criterion(line);
      return;
    }
    m_details.push_back(&line);
    if (line.kind == Line::Kind::code) {
      read_code(line);
    } else if (line.is_listed() && m_label && !is_sibling_field(line)) {
      m_has_items = true;
      set(*m_label, marks_of(line.body).title);
    } else if (!line.is_box()) {
      read_fields(line);
    }
  }

  bool is_story() const {
    return m_plan.shape == Shape::headings && m_plan.sections[m_item.section.value_or(0)].is_story;
  }

  bool continues_criterion(const Line& line) const {
    return !line.is_box() && !line.is_heading() && line.indent > m_criterion->indent;
  }

  bool is_sibling_field(const Line& line) const {
    return m_label_line->is_listed() && line.indent <= m_label_line->indent;
  }

  bool ends_list(const Line& line) const {
    if (line.is_listed()) {
      return is_sibling_field(line);
    }
    const bool opens_fence = line.body.starts_with("```") && m_script.empty() && !m_has_items;
    return line.kind != Line::Kind::code && !opens_fence;
  }

  void add_criterion(const Line& line) {
    if (m_label && m_label->field == Field::criteria && !m_details.empty() && m_details.back() == m_label_line) {
      m_details.pop_back();
    }
    const Marks marks = marks_of(line.body);
    m_task.criteria.push_back((marks.star.empty() ? "" : "(optional) ") + std::string(marks.title));
    m_criterion = &line;
  }

  // Only a block that starts with a command is a script; another may show what to expect.
  void read_code(const Line& line) {
    if (m_label && m_label->field == Field::verify && !m_has_items) {
      m_has_items = m_script.empty() && as_command(line.raw).empty();
      if (!m_has_items) {
        m_script.push_back(&line);
      }
    }
  }

  void read_fields(const Line& line) {
    for (const FieldLine& field :
         line.is_heading() ? std::vector{FieldLine{field_named(line.body)}} : fields_of(line.body)) {
      if (field.field != Field::other && field.value.empty()) {
        m_label = field;
        m_label_line = &line;
        m_has_items = false;
      } else {
        set(field, field.value);
      }
    }
  }

  void set(const FieldLine& field, std::string_view value) {
    switch (field.field) {
    case Field::dependencies:
      refer(value, Reference::Unknown::none);
      break;
    case Field::blockers:
      refer(value, Reference::Unknown::unless_remarks);
      break;
    case Field::verify:
      add_commands(value, m_task.verify);
      break;
    case Field::files:
      add_paths(value, m_task.files);
      break;
    default:
      set_field(m_task, field.field, skip(value.substr(0, value.find_last_not_of("`*") + 1), "`*"));
    }
  }

  void refer(std::string_view names, Reference::Unknown unknown) {
    m_references.push_back({m_index, m_index + 1, std::string(names), unknown});
  }

  // "Save it (depends on T003)"
  void read_title() {
    const std::string_view title = m_task.title;
    for (const std::string_view opening : {"(depends on", "(Depends on", "(blocked by", "(Blocked by"}) {
      if (const size_t at = title.find(opening); at != std::string_view::npos) {
        const std::string_view names = skip(title.substr(at + opening.size()), ": ");
        refer(names.substr(0, names.find(')')), Reference::Unknown::none);
      }
    }
  }

  const Plan& m_plan;
  const Item& m_item;
  size_t m_index;
  Task& m_task;
  std::vector<Reference>& m_references;
  LineRefs m_details;
  LineRefs m_script;
  std::string m_status_text;  // The line of the status, without its word.
  Line m_status_line;
  const Line* m_criterion = nullptr;  // The one that the next line may continue.
  std::optional<FieldLine> m_label;   // A key whose values follow as a list.
  const Line* m_label_line = nullptr;
  bool m_has_items = false;
};

// "- `npm test` - the unit tests"
void read_gate(const Line& line, Strings& checks) {
  const std::string_view text = marks_of(line.body).title;
  const CodeSpans code = code_spans(text);
  if (code.spans.empty() || text.starts_with('`')) {
    const std::string_view command = as_command(code.spans.empty() ? text : code.spans.front());
    if (!command.empty()) {
      checks.emplace_back(command);
    }
  }
}

}  // namespace

void read_body(const Plan& plan, size_t index, Task& task, std::vector<Reference>& references) {
  BodyReader(plan, index, task, references).read();
}

void read_surroundings(const Plan& plan, Backlog& backlog) {
  for (const std::string_view line : plan.page.front_matter) {
    if (const FieldLine field = field_of(line); field.field == Field::branch && !is_blank(line[0])) {
      const std::string_view name = skip(field.value, "\"'");
      backlog.branch = name.substr(0, name.find_first_of("\"' "));
    }
  }
  std::unordered_set<const Line*> parents;
  for (const Item& parent : plan.parents) {
    parents.insert(&plan.page.lines[parent.line]);
  }
  LineRefs context;
  auto task = plan.tasks.begin();
  bool in_gates = false;
  for (size_t i = 0; i < plan.page.lines.size(); ++i) {
    const Line& line = plan.page.lines[i];
    if (task != plan.tasks.end() && task->line == i) {
      // A heading or parent with nothing but tasks under it is named in each of them.
      while (!context.empty() && (context.back()->level > 1 || parents.contains(context.back()))) {
        context.pop_back();
      }
      i = (task++)->end - 1;
      continue;
    }
    in_gates = line.is_heading() ? field_named(line.body) == Field::gates : in_gates;
    if (in_gates && line.is_listed()) {
      read_gate(line, backlog.checks);
    }
    context.push_back(&line);
  }
  backlog.context = joined(context);
}

}  // namespace ralph::sources
