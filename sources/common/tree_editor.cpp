#include "tree_editor.hpp"

#include <algorithm>

#include "text.hpp"

namespace ralph::sources {

std::string MapEditor::spelled(const Scalar& value, char quote_mark) const {
  const bool literal = is_among(value.text, "true false null") || skip(value.text, k_digits).empty();
  return value.quoted || (m_syntax == Syntax::json && !literal) ? quote_mark + value.text + quote_mark : value.text;
}

void MapEditor::set(const Node& member, const Scalar& value) {
  if (!m_map.encloses(member)) {
    add(member.key, value);
    return;
  }
  if (member.anchored) {
    throw m_document.error(member.span.begin, quote(member.key) + " has an anchor, so changing it could change other "
                                                                  "tasks; write the value out in each of them");
  }
  const std::string_view old = m_document.at(member.span);
  std::string text = spelled(value, old.starts_with('\'') ? '\'' : '"');
  if (old.empty()) {
    const char before = m_document.bytes()[member.span.begin - 1];
    text.insert(0, before == ':' ? " " : (is_blank(before) ? "" : ": "));
  }
  m_edits.replace({member.span.begin, member.span.begin + trim_end(old).size()}, text);
}

void MapEditor::add(std::string_view key, const Scalar& value) {
  const Node* neighbour = last_written_member();
  if (neighbour == nullptr) {
    throw m_document.error(m_map.span.begin,
                           "this task is only an alias, so it has no place for its state; write it "
                           "out, or give it a key of its own beside `<<`");
  }
  if (!can_add_beside(*neighbour)) {
    throw m_document.error(neighbour->key_begin,
                           "there is no safe place here to add " + quote(key) + "; add it by hand");
  }
  for (const Node* member : m_map.children) {
    if (member->is_collection() && fold(member->key) == fold(key)) {
      throw m_document.error(member->key_begin, quote(key) + " holds this task's state, so it must be one word");
    }
  }
  const bool bare_key = m_syntax == Syntax::yaml && m_document.bytes()[neighbour->key_begin] != '"';
  const std::string name = spelled({std::string(key), !bare_key});
  if (m_map.style == Node::Style::block) {
    add_line(*neighbour, name + ": " + spelled(value));
    return;
  }
  const bool compact = m_syntax == Syntax::json && m_document.bytes()[neighbour->span.begin - 1] == ':';
  const std::string_view indent = text_before(neighbour->key_begin);
  std::string gap = compact ? "" : " ";
  if (skip(indent, " \t").empty()) {
    gap = std::string(m_document.newline_near(neighbour->key_begin)).append(indent);
  }
  m_edits.insert(neighbour->span.end, "," + gap + name + (compact ? ":" : ": ") + spelled(value));
}

// The last member that it is safe to write after or, failing that, the first one.
const Node* MapEditor::last_written_member() const {
  const Node* found = nullptr;
  for (const Node* member : m_map.children) {
    const bool closed = member->style != Node::Style::block && !member->span.empty();
    if (m_map.encloses(*member) && (closed || found == nullptr)) {
      found = member;
    }
  }
  return found;
}

// YAML also has maps without braces, keys after `?`, and line breaks that editors do not show.
bool MapEditor::can_add_beside(const Node& neighbour) const {
  if (m_map.style != Node::Style::block) {
    return m_document.bytes()[m_map.span.end - 1] == '}' && m_map.span.end > neighbour.span.end;
  }
  const std::string_view line = m_document.line_at(neighbour.span.end);
  const auto on_line = [&](std::string_view line_break) { return line.find(line_break) != std::string_view::npos; };
  return skip(text_before(neighbour.key_begin), " -").empty() && !on_line("\xC2\x85") && !on_line("\u2028")
         && !on_line("\u2029");
}

std::string_view MapEditor::text_before(size_t offset) const {
  return m_document.at({m_document.span_of(m_document.line_at(offset)).begin, offset});
}

void MapEditor::add_line(const Node& neighbour, const std::string& member) {
  const std::string new_line = std::string(m_document.newline_near(neighbour.key_begin))
                               + std::string(text_before(neighbour.key_begin).size(), ' ');
  // A line after block text could join it or change how it ends, so there the new line goes first.
  if (neighbour.style == Node::Style::block) {
    m_edits.insert(neighbour.key_begin, member + new_line);
  } else {
    m_edits.insert(m_document.span_of(m_document.line_at(neighbour.span.end)).end, new_line + member);
  }
}

}  // namespace ralph::sources
