// A JSON or YAML document as a tree that knows where each value is written.
#pragma once

#include <deque>
#include <unordered_map>

#include "document.hpp"
#include "vocabulary.hpp"

namespace ralph::sources {

enum class Syntax { json, yaml };

struct Node {
  enum class Kind : uint8_t { null, scalar, list, map };
  enum class Style : uint8_t {
    plain,
    quoted,
    block,  // Laid out by indentation: a YAML collection, or text after | or >.
    alias,  // Its span is the alias. Its children are written elsewhere.
  };

  Kind kind = Kind::null;
  Style style = Style::plain;
  bool anchored = false;       // Aliases may repeat it.
  Field field = Field::other;  // What its key means.
  Span span{};
  size_t key_begin = 0;
  std::string key{};
  std::string text{};
  std::vector<const Node*> children{};

  bool is_map() const { return kind == Kind::map; }
  bool is_list() const { return kind == Kind::list; }
  bool is_scalar() const { return kind == Kind::scalar; }
  bool is_collection() const { return is_map() || is_list(); }

  // False for a member that a merge key or an alias brought in.
  bool encloses(const Node& member) const { return span.begin <= member.key_begin && member.span.end <= span.end; }

  // The first member of that meaning, or null.
  const Node* find(Field wanted) const;
};

// Built from a parser's events. Throws as soon as the document passes a limit.
class Tree {
public:
  Tree(const Document& document, Syntax syntax) : m_document(document), m_syntax(syntax) {}

  const Document& document() const { return m_document; }
  Syntax syntax() const { return m_syntax; }

  // Null for an empty document.
  const Node* root() const { return m_root; }

  // Adds a key or a value. A collection stays open until close().
  void add(Node node, std::string_view anchor = {});
  void add_alias(std::string_view anchor, Span span);
  void close(size_t end);

private:
  // A node, measured as if its aliases were written out.
  struct Measured {
    Node* node = nullptr;
    size_t weight = 0;
    size_t height = 0;
  };
  struct Open {
    Measured measured;
    std::string anchor;
    std::optional<Node> key{};
  };

  bool expects_key() const;
  Node& attach(Node node);
  void finish(const Measured& measured, std::string_view anchor);
  void merge_keys(Node& map) const;

  const Document& m_document;
  Syntax m_syntax;
  std::deque<Node> m_nodes;
  const Node* m_root = nullptr;
  std::vector<Open> m_open;
  std::unordered_map<std::string, Measured> m_anchors;
  size_t m_aliased_weight = 0;
};

// A value, or a key and its value, as an indented outline for an agent to read.
std::string outline(const Node& value);
std::string outline_with_key(const Node& member);

}  // namespace ralph::sources
