// Says what each line of a Markdown document is.
#pragma once

#include "source_common/document.hpp"

namespace ralph::sources {

// A line that is not blank. Its views are into the document.
struct Line {
  enum class Kind : uint8_t { text, item, box, heading, rule, code };

  std::string_view raw{};
  std::string_view body{};  // Without its indentation, bullet or heading marks.
  uint32_t indent = 0;      // In columns.
  uint32_t blanks_before = 0;
  Kind kind = Kind::text;
  uint8_t level = 0;  // Of a heading.

  bool is_box() const { return kind == Kind::box; }
  bool is_heading() const { return kind == Kind::heading; }
  bool is_listed() const { return kind == Kind::item || kind == Kind::box; }
};

struct Page {
  std::vector<std::string_view> front_matter;
  std::vector<Line> lines;
};

Page read_page(const Document& document);

}  // namespace ralph::sources
