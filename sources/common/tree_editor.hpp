// Sets and adds the members of one map, leaving every other byte of the document alone.
#pragma once

#include "tree.hpp"

namespace ralph::sources {

struct Scalar {
  std::string text;     // Needs no escaping.
  bool quoted = false;  // Otherwise it is quoted only if the syntax demands it.
};

class MapEditor {
public:
  MapEditor(const Tree& tree, const Node& map) : m_document(tree.document()), m_syntax(tree.syntax()), m_map(map) {}

  // Both throw where the change would reach other parts of the document through an alias.
  void set(const Node& member, const Scalar& value);
  void add(std::string_view key, const Scalar& value);

  std::string result() { return m_edits.applied_to(m_document); }

private:
  std::string spelled(const Scalar& value, char quote_mark = '"') const;
  const Node* last_written_member() const;
  bool can_add_beside(const Node& neighbour) const;
  std::string_view text_before(size_t offset) const;
  void add_line(const Node& neighbour, const std::string& member);

  const Document& m_document;
  Syntax m_syntax;
  const Node& m_map;
  Edits m_edits;
};

}  // namespace ralph::sources
