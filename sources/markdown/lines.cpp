#include "lines.hpp"

#include <md4c.h>

#include <algorithm>

#include "marks.hpp"
#include "source_common/text.hpp"

namespace ralph::sources {
namespace {

// The length of the bullet or item number at the start.
size_t bullet_length(std::string_view text) {
  const size_t digits = text.size() - skip(text, k_digits).size();
  const std::string_view rest = text.substr(digits);
  if (digits > 9 || rest.find_first_of(digits > 0 ? ".)" : "-*+") != 0) {
    return text.starts_with("•") ? std::string_view("•").size() : 0;
  }
  const std::string_view after = rest.substr(1);
  return after.empty() || trim_start(after).size() < after.size() || after[0] == '[' ? digits + 1 : 0;
}

bool is_rule(std::string_view text) {
  return text.size() >= 3 && text.find_first_of("-*_") == 0 && skip(text, std::string{text[0], ' '}).empty();
}

bool is_fence(std::string_view text) { return text.starts_with("```") || text.starts_with("~~~"); }

// The marks of a quotation take up none, and a no-break space takes one.
uint32_t columns(std::string_view margin) {
  uint32_t width = 0;
  char previous = 0;
  for (const char letter : margin) {
    const bool is_mark = letter == '>' || (letter == ' ' && previous == '>');
    width += letter == '\t' ? 4 - width % 4 : static_cast<uint32_t>(!is_mark && letter != '\xC2');
    previous = letter;
  }
  return width;
}

// Lists are read here, by their indentation: people nest them more loosely than CommonMark allows.
Line scan_line(const Document& document, std::string_view raw) {
  Line line{.raw = raw, .body = trim(raw)};
  size_t depth = 0;
  for (; line.body.starts_with('>'); ++depth) {
    line.body = trim_start(line.body.substr(1));
  }
  line.indent = columns(raw.substr(0, static_cast<size_t>(line.body.data() - raw.data())));
  if (is_rule(line.body)) {
    line.kind = Line::Kind::rule;
    return line;
  }
  const size_t quotes = depth;
  for (std::string_view rest = line.body; depth <= k_max_depth; ++depth) {
    const size_t bullet = bullet_length(rest);
    if (bullet == 0 && !rest.starts_with('>')) {
      break;
    }
    rest = trim_start(rest.substr(std::max<size_t>(bullet, 1)));
    if (depth == quotes || marks_of(rest).box) {
      line.body = rest;
      line.kind = Line::Kind::item;
    }
  }
  if (depth > k_max_depth) {
    throw document.too_deep(document.span_of(raw).begin);
  }
  if (const Marks marks = marks_of(line.body); line.kind == Line::Kind::item && marks.box && !marks.title.empty()) {
    line.kind = Line::Kind::box;
  }
  return line;
}

// The index of the first line after any front matter.
size_t read_front_matter(const Document& document, Page& page) {
  const std::string_view fence = trim_end(document.line(0));
  if (fence != "---" && fence != "+++") {
    return 0;
  }
  for (size_t i = 1; i < document.line_count(); ++i) {
    const std::string_view line = trim_end(document.line(i));
    if (line == fence || line == "...") {
      return i + 1;
    }
    const bool has_key = line.find_first_of(":=") != std::string_view::npos && bullet_length(line) == 0;
    if (page.front_matter.empty() && !has_key && !line.empty() && !line.starts_with('#')) {
      break;
    }
    if (has_key) {
      page.front_matter.push_back(line);
    }
  }
  page.front_matter.clear();
  return 0;
}

// Has md4c say which lines are headings, code or comments.
class BlockFinder {
public:
  BlockFinder(const Document& document, std::vector<Line>& lines) : m_document(document), m_lines(lines) {}

  void run() {
    m_base = m_document.span_of(m_lines.front().raw).begin;
    m_text = m_document.bytes().substr(m_base);
    mask_inline_markup();
    const MD_PARSER parser{.enter_block = &on_block<&BlockFinder::enter>,
                           .leave_block = &on_block<&BlockFinder::leave>,
                           .enter_span = [](MD_SPANTYPE, void*, void*) { return 0; },
                           .leave_span = [](MD_SPANTYPE, void*, void*) { return 0; },
                           .text = &on_text};
    if (md_parse(m_text.data(), static_cast<MD_SIZE>(m_text.size()), &parser, this) != 0) {
      throw std::bad_alloc();
    }
    if (m_too_deep) {
      throw m_document.too_deep(m_document.span_of(m_lines[*m_too_deep].raw).begin);
    }
  }

private:
  // Without brackets no box is a link. Without tags, `<details>` hides none; only comments do.
  // A no-break space is as good as any after a heading's marks.
  void mask_inline_markup() {
    for (size_t i = 0; i < m_text.size(); ++i) {
      const std::string_view rest = std::string_view(m_text).substr(i);
      const bool opens_line = i == 0 || m_text[i - 1] == '\n' || m_text[i - 1] == '\r' || is_blank(m_text[i - 1]);
      const bool hides = opens_line && (rest.starts_with("<!--") || rest.starts_with("<pre>"));
      if (rest[0] == '[' || (rest[0] == '<' && !hides && !rest.starts_with("</pre>"))) {
        m_text[i] = 'a';
      } else if (rest.starts_with("#\xC2\xA0")) {
        m_text.replace(i + 1, 2, "  ");
      }
    }
  }

  template <void (BlockFinder::*Handle)(MD_BLOCKTYPE, const void*)>
  static int on_block(MD_BLOCKTYPE type, void* detail, void* self) {
    (static_cast<BlockFinder*>(self)->*Handle)(type, detail);
    return 0;
  }

  static int on_text(MD_TEXTTYPE /*type*/, const MD_CHAR* text, MD_SIZE /*size*/, void* self) {
    static_cast<BlockFinder*>(self)->see(text);
    return 0;
  }

  void enter(MD_BLOCKTYPE type, const void* /*detail*/) {
    m_depth += type == MD_BLOCK_LI || type == MD_BLOCK_QUOTE ? 1 : 0;
    m_too_deep = m_depth > k_max_depth && !m_too_deep ? m_current : m_too_deep;
    m_first.reset();
  }

  // md4c makes up some text, such as line breaks; that has no place in the document.
  void see(const char* text) {
    const size_t offset = reinterpret_cast<uintptr_t>(text) - reinterpret_cast<uintptr_t>(m_text.data());
    if (offset >= m_text.size() || k_blanks.find(m_text[offset]) < k_blanks.size()) {
      return;
    }
    while (m_current + 1 < m_lines.size() && m_document.span_of(m_lines[m_current + 1].raw).begin <= m_base + offset) {
      ++m_current;
    }
    m_first = m_first.value_or(m_current);
  }

  void leave(MD_BLOCKTYPE type, const void* detail) {
    m_depth -= type == MD_BLOCK_LI || type == MD_BLOCK_QUOTE ? 1 : 0;
    if (!m_first) {
      return;
    }
    if (type == MD_BLOCK_CODE || type == MD_BLOCK_HTML) {
      for (size_t i = *m_first; i <= m_current; ++i) {
        m_lines[i].kind = Line::Kind::code;
      }
    } else if (type == MD_BLOCK_H && m_depth == 0 && m_first == m_current) {
      mark_heading(static_cast<const MD_BLOCK_H_DETAIL*>(detail)->level);
    }
  }

  void mark_heading(unsigned level) {
    Line& line = m_lines[m_current];
    if (line.kind != Line::Kind::text) {
      return;
    }
    if (line.body.starts_with('#')) {
      line.body = trim(skip(without_closing_marks(line.body), "#"));
    } else if (m_current + 1 < m_lines.size()) {
      m_lines[m_current + 1].kind = Line::Kind::rule;
    }
    line.kind = Line::Kind::heading;
    line.level = static_cast<uint8_t>(level);
  }

  const Document& m_document;
  std::vector<Line>& m_lines;
  std::string m_text;
  size_t m_base = 0;
  size_t m_depth = 0;
  size_t m_current = 0;           // The line of the latest text.
  std::optional<size_t> m_first;  // The line where the text of this block starts.
  std::optional<size_t> m_too_deep;
};

// A fence or comment that is never closed runs to the end of the file, and would hide tasks without a word.
void refuse_hidden_tasks(const Document& document, const std::vector<Line>& lines) {
  size_t first = lines.size();
  bool hides_box = false;
  for (; first > 0 && lines[first - 1].kind == Line::Kind::code; --first) {
    hides_box = hides_box || scan_line(document, lines[first - 1].raw).is_box();
  }
  if (hides_box && first > 0 && is_fence(lines[first - 1].body) && lines[first].indent < lines[first - 1].indent + 4) {
    throw document.error(document.span_of(lines[first - 1].raw).begin,
                         "this code block is never closed, so it hides the tasks below; close it");
  }
  if (hides_box && lines[first].body.starts_with("<!--") && lines.back().raw.find("-->") == std::string_view::npos) {
    throw document.error(document.span_of(lines[first].raw).begin,
                         "this comment is never closed, so it hides the tasks below; end it with `-->`");
  }
}

// A list of boxes may do without bullets.
void accept_bare_boxes(std::vector<Line>& lines) {
  if (std::any_of(lines.begin(), lines.end(), [](const Line& line) { return line.is_box(); })) {
    return;
  }
  for (Line& line : lines) {
    if (line.kind == Line::Kind::text && marks_of(line.body).box && !marks_of(line.body).title.empty()) {
      line.kind = Line::Kind::box;
    }
  }
}

}  // namespace

Page read_page(const Document& document) {
  Page page;
  uint32_t blanks = 0;
  for (size_t i = read_front_matter(document, page); i < document.line_count(); ++i) {
    if (trim_start(document.line(i)).empty()) {
      ++blanks;
      continue;
    }
    page.lines.push_back(scan_line(document, document.line(i)));
    page.lines.back().blanks_before = std::exchange(blanks, 0);
    if (page.lines.back().raw.starts_with("<<<<<<< ")) {
      throw Error("the file has an unresolved merge conflict; resolve it", static_cast<uint32_t>(i + 1));
    }
  }
  if (!page.lines.empty()) {
    BlockFinder(document, page.lines).run();
    refuse_hidden_tasks(document, page.lines);
    accept_bare_boxes(page.lines);
  }
  return page;
}

}  // namespace ralph::sources
