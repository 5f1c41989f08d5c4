// The headings of a page, and which of them are tasks.
#pragma once

#include "lines.hpp"
#include "source_common/label.hpp"
#include "source_common/names.hpp"

namespace ralph::sources {

struct Section {
  size_t line = 0;  // Its heading.
  size_t end = 0;   // Just past its last line, subsections included.
  std::optional<size_t> parent{};
  std::string title{};
  Label::Kind label = Label::Kind::none;
  bool is_phase = false;
  bool is_document_title = false;
  bool holds_no_work = false;  // A legend, or what is out of scope.
  bool is_task = false;
  bool needs_its_box = false;  // Only the box in its heading makes it a task.
  bool is_story = false;       // Its boxes are criteria rather than steps.
};

// No section that is a task holds another.
std::vector<Section> read_sections(const std::vector<Line>& lines);

// Whether most of the outer boxes are numbered as spec-kit does it: T001.
bool is_spec_kit(const std::vector<Line>& lines);

}  // namespace ralph::sources
