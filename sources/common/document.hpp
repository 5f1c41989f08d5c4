// A task file as bytes: its encoding, its lines, and changes to it.
#pragma once

#include <ralph/source.hpp>

namespace ralph::sources {

constexpr size_t k_max_depth = 100;

// A range of bytes in a document.
struct Span {
  size_t begin = 0;
  size_t end = 0;

  bool empty() const { return begin == end; }
};

// Views bytes that outlive it. Lines end in LF, CRLF or CR, and are counted from 0 unless named a number.
class Document {
public:
  // Throws unless the bytes are UTF-8 text.
  explicit Document(std::string_view bytes);

  std::string_view bytes() const { return m_bytes; }
  std::string_view at(Span span) const { return m_bytes.substr(span.begin, span.end - span.begin); }
  Span span_of(std::string_view part) const;

  // Where the text starts: after any byte-order mark.
  size_t start() const { return m_line_starts.front(); }

  size_t line_count() const { return m_line_starts.size(); }
  size_t line_index(size_t offset) const;
  uint32_t line_number(size_t offset) const { return static_cast<uint32_t>(line_index(offset) + 1); }

  // Without its ending.
  std::string_view line(size_t index) const;
  std::string_view line_at(size_t offset) const { return line(line_index(offset)); }

  // The ending for a new line that follows the one at the offset.
  std::string_view newline_near(size_t offset) const;

  Error error(size_t offset, const std::string& message) const { return Error(message, line_number(offset)); }
  Error too_deep(size_t offset) const;

private:
  void require_utf8() const;

  std::string_view m_bytes;
  std::vector<size_t> m_line_starts;
};

// Replacements that do not overlap. Insertions at one place keep their order.
class Edits {
public:
  void replace(Span span, std::string_view text) { m_edits.push_back({span, std::string(text)}); }
  void insert(size_t offset, std::string_view text) { replace({offset, offset}, text); }
  std::string applied_to(const Document& document);

private:
  struct Edit {
    Span span;
    std::string text;
  };
  std::vector<Edit> m_edits;
};

}  // namespace ralph::sources
