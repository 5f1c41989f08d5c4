#include "sections.hpp"

#include <algorithm>
#include <functional>
#include <unordered_set>

#include "marks.hpp"
#include "source_common/text.hpp"

namespace ralph::sources {
namespace {

bool names_phase(std::string_view title) {
  const std::string words = fold(clip(title, 60), " ");
  const std::string_view named = skip(words, "0123456789 ");
  return is_among(named.substr(0, named.find_first_of(" 0123456789")), "phase step stage milestone");
}

std::vector<Section> outline_of(const std::vector<Line>& lines) {
  std::vector<Section> sections;
  std::optional<size_t> open;
  size_t top_headings = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (!lines[i].is_heading()) {
      continue;
    }
    for (; open && lines[sections[*open].line].level >= lines[i].level; open = sections[*open].parent) {
      sections[*open].end = i;
    }
    Section section{
        .line = i, .end = lines.size(), .parent = open, .title = heading_marks(lines[i].body).plain_title()};
    section.label = label_of(section.title).kind;
    section.is_phase = names_phase(section.title);
    section.holds_no_work = (open && sections[*open].holds_no_work)
                            || is_among(fold(section.title), "legend statuslegend key statuskey outofscope nongoals");
    top_headings += lines[i].level == 1 ? 1 : 0;
    open = sections.size();
    sections.push_back(std::move(section));
  }
  if (top_headings == 1 && lines[sections[0].line].level == 1) {
    sections[0].is_document_title = true;
    sections[0].is_phase = false;
  }
  return sections;
}

// Decides which headings are tasks. No tick may change the outcome, and nor may a box added to a heading.
class TaskHeadings {
public:
  TaskHeadings(const std::vector<Line>& lines, std::vector<Section>& sections) : m_lines(lines), m_sections(sections) {
    count_boxes();
  }

  void choose() {
    choose_labelled();
    choose_coded();
    if (!m_any) {
      choose_with_criteria();
    }
    if (!m_any && m_work.back() == 0) {
      choose_without_boxes();
    }
    choose_boxed();
    resolve_nesting();
  }

private:
  using Test = std::function<bool(const Section&)>;

  // Boxes under headings such as "Success criteria" do not make a document a checklist.
  void count_boxes() {
    std::vector<bool> asides;
    for (const Line& line : m_lines) {
      if (line.is_heading()) {
        const Section& section = m_sections[asides.size()];
        const Field field = field_named(section.title);
        asides.push_back(section.holds_no_work || field == Field::criteria || field == Field::gates
                         || fold(section.title) == "openquestions" || (section.parent && asides[*section.parent]));
      }
      m_boxes.push_back(m_boxes.back() + (line.is_box() ? 1 : 0));
      m_work.push_back(m_work.back() + (line.is_box() && (asides.empty() || !asides.back()) ? 1 : 0));
    }
  }

  size_t boxes_in(const Section& section) const { return m_boxes[section.end] - m_boxes[section.line]; }

  static bool may_be_task(const Section& section) {
    return !section.is_document_title && !section.holds_no_work && !skip(section.title, "# ").empty();
  }

  struct Share {
    size_t sections = 0;
    size_t inside = 0;
    size_t outside = 0;

    bool is_most() const { return inside >= outside; }
  };

  Share share_of(const Test& test) const {
    Share share{.outside = m_work.back()};
    size_t covered = 0;
    for (const Section& section : m_sections) {
      if (section.line >= covered && may_be_task(section) && test(section)) {
        covered = section.end;
        ++share.sections;
        share.inside += boxes_in(section);
        share.outside -= m_work[section.end] - m_work[section.line];
      }
    }
    return share;
  }

  void take(const Test& test, bool as_story) {
    for (Section& section : m_sections) {
      if (!section.is_task && may_be_task(section) && test(section)) {
        section.is_task = true;
        section.is_story = as_story;
        m_any = true;
      }
    }
  }

  static Test labelled(Label::Kind kind) {
    return [kind](const Section& section) { return section.label == kind; };
  }

  void choose_labelled() {
    const Share tasks = share_of(labelled(Label::Kind::task));
    if (tasks.inside > 0 || tasks.outside == 0 || tasks.sections > tasks.outside) {
      take(labelled(Label::Kind::task), false);
    }
    const Share stories = share_of(labelled(Label::Kind::story));
    if (stories.inside > 0 || (stories.outside == 0 && !m_any)) {
      take(labelled(Label::Kind::story), true);
    }
  }

  // Codes also number requirements and decisions, so a kind of code counts if it has boxes, or if nothing has.
  void choose_coded() {
    const auto series = [](const Section& section) { return fold(label_of(section.title).word); };
    std::unordered_set<std::string> with_boxes;
    for (const Section& section : m_sections) {
      if (section.label == Label::Kind::code && may_be_task(section) && boxes_in(section) > 0) {
        with_boxes.insert(series(section));
      }
    }
    const bool any_series = with_boxes.empty() && !m_any;
    const Test coded = [&](const Section& section) {
      return section.label == Label::Kind::code
             && (any_series ? !is_among(series(section), "fr nfr ac adr rfc q") : with_boxes.contains(series(section)));
    };
    if (m_any || share_of(coded).is_most()) {
      take(coded, true);
    }
  }

  // Whether its first boxes are introduced as criteria, by a label or by a subheading.
  bool opens_with_criteria(const Section& section) const {
    bool introduced = false;
    for (size_t i = section.line + 1; i < section.end && !m_lines[i].is_box(); ++i) {
      const Line& line = m_lines[i];
      introduced =
          introduced || (line.is_heading() ? field_named(line.body) : field_of(line.body).field) == Field::criteria;
      if (line.is_heading() && field_named(line.body) != Field::criteria
          && field_named(line.body) != Field::description) {
        return false;
      }
    }
    return introduced && boxes_in(section) > 0 && field_named(section.title) == Field::other
           && !is_among(fold(section.title), "tasks overview introduction summary goals");
  }

  void choose_with_criteria() {
    const Test test = [&](const Section& section) { return opens_with_criteria(section); };
    if (share_of(test).is_most()) {
      take(test, true);
    }
  }

  void choose_without_boxes() {
    take(
        [&](const Section& section) {
          const auto lists_tasks = [&](size_t index) {
            const Section& parent = m_sections[index];
            return is_among(fold(clip(parent.title, 60)),
                            "tasks stories userstories backlog todo steps implementationsteps");
          };
          const bool listed =
              section.parent && lists_tasks(*section.parent) && field_named(section.title) == Field::other;
          return listed || (section.label == Label::Kind::step && fold(label_of(section.title).word) == "step");
        },
        false);
    // A file about a single task.
    if (!m_any && !m_sections.empty() && m_sections[0].label >= Label::Kind::story) {
      m_any = m_sections[0].is_task = m_sections[0].is_story = true;
    }
  }

  void choose_boxed() {
    const Test boxed = [&](const Section& section) {
      return marks_of(m_lines[section.line].body).box && !(section.is_phase && boxes_in(section) > 0);
    };
    if (m_any || share_of(boxed).is_most()) {
      for (Section& section : m_sections) {
        section.needs_its_box = !section.is_task;
      }
      take(boxed, false);
    }
  }

  // A story that holds tasks is their group, while a code inside a story only numbers a part of it.
  void resolve_nesting() {
    const auto strength = [](const Section& section) {
      return section.needs_its_box ? Label::Kind::none : std::max(section.label, Label::Kind::step);
    };
    for (Section& section : m_sections) {
      for (auto above = section.parent; above && section.is_task; above = m_sections[*above].parent) {
        section.is_task = !m_sections[*above].is_task || strength(section) >= strength(m_sections[*above]);
      }
    }
    for (const Section& section : m_sections) {
      for (auto above = section.parent; above && section.is_task; above = m_sections[*above].parent) {
        m_sections[*above].is_task = false;
      }
    }
  }

  const std::vector<Line>& m_lines;
  std::vector<Section>& m_sections;
  std::vector<size_t> m_boxes{0};  // How many come before each line.
  std::vector<size_t> m_work{0};
  bool m_any = false;
};

}  // namespace

std::vector<Section> read_sections(const std::vector<Line>& lines) {
  std::vector<Section> sections = outline_of(lines);
  if (!is_spec_kit(lines)) {
    TaskHeadings(lines, sections).choose();
  }
  return sections;
}

bool is_spec_kit(const std::vector<Line>& lines) {
  size_t outer = 0;
  size_t numbered = 0;
  for (const Line& line : lines) {
    if (line.is_box() && line.indent < 2) {
      ++outer;
      numbered += label_of(marks_of(line.body).plain_title()).word == "T" ? 1 : 0;
    }
  }
  return numbered * 2 > outer;
}

}  // namespace ralph::sources
