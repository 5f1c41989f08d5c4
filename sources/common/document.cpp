#include "document.hpp"

#include <utf8proc.h>

#include <algorithm>

namespace ralph::sources {

Document::Document(std::string_view bytes) : m_bytes(bytes) {
  constexpr std::string_view k_byte_order_mark = "\xEF\xBB\xBF";
  m_line_starts.push_back(bytes.starts_with(k_byte_order_mark) ? k_byte_order_mark.size() : 0);
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i] == '\n' || (bytes[i] == '\r' && bytes.substr(i + 1, 1) != "\n")) {
      m_line_starts.push_back(i + 1);
    }
  }
  require_utf8();
}

void Document::require_utf8() const {
  const auto* data = reinterpret_cast<const utf8proc_uint8_t*>(m_bytes.data());
  for (size_t i = 0; i < m_bytes.size();) {
    utf8proc_int32_t letter = data[i];
    const utf8proc_ssize_t width =
        letter < 0x80 ? 1 : utf8proc_iterate(data + i, static_cast<utf8proc_ssize_t>(m_bytes.size() - i), &letter);
    if (width < 0 || letter == 0) {
      throw error(i, "the file is not UTF-8 text; save it again with the encoding UTF-8");
    }
    i += static_cast<size_t>(width);
  }
}

Span Document::span_of(std::string_view part) const {
  const auto begin = static_cast<size_t>(part.data() - m_bytes.data());
  return {begin, begin + part.size()};
}

size_t Document::line_index(size_t offset) const {
  const auto next = std::upper_bound(m_line_starts.begin() + 1, m_line_starts.end(), offset);
  return static_cast<size_t>(next - m_line_starts.begin()) - 1;
}

std::string_view Document::line(size_t index) const {
  std::string_view text =
      at({m_line_starts[index], index + 1 < line_count() ? m_line_starts[index + 1] : m_bytes.size()});
  while (text.ends_with('\n') || text.ends_with('\r')) {
    text.remove_suffix(1);
  }
  return text;
}

std::string_view Document::newline_near(size_t offset) const {
  if (line_count() == 1) {
    return "\n";
  }
  const size_t index = std::min(line_index(offset), line_count() - 2);
  return at({span_of(line(index)).end, m_line_starts[index + 1]});
}

Error Document::too_deep(size_t offset) const {
  return error(offset, "this is nested more than " + std::to_string(k_max_depth)
                           + " levels deep, which is the limit; flatten it");
}

std::string Edits::applied_to(const Document& document) {
  std::stable_sort(m_edits.begin(), m_edits.end(), [](const Edit& left, const Edit& right) {
    return std::pair(left.span.begin, left.span.end) < std::pair(right.span.begin, right.span.end);
  });
  std::string result;
  size_t copied = 0;
  for (const Edit& edit : m_edits) {
    result.append(document.at({copied, edit.span.begin})).append(edit.text);
    copied = edit.span.end;
  }
  return result.append(document.bytes().substr(copied));
}

}  // namespace ralph::sources
