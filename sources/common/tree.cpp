#include "tree.hpp"

#include <algorithm>
#include <unordered_set>

#include "text.hpp"

namespace ralph::sources {
namespace {

constexpr size_t k_max_values = 4'000'000;
constexpr size_t k_max_aliased_megabytes = 32;
constexpr size_t k_value_weight = 16;

void write_outline(std::string& text, const Node& value, size_t indent) {
  const std::string new_line = "\n" + std::string(indent, ' ');
  for (const char letter : trim(value.text)) {
    text += letter == '\n' ? std::string_view(new_line) : std::string_view(&letter, 1);
  }
  bool first = true;
  for (const Node* child : value.children) {
    text += std::exchange(first, false) ? "" : new_line;
    text += value.is_map() ? child->key + ":" : "-";
    text += value.is_map() && !child->children.empty() ? new_line + "  " : " ";
    write_outline(text, *child, indent + 2);
  }
}

}  // namespace

const Node* Node::find(Field wanted) const {
  const auto found =
      std::find_if(children.begin(), children.end(), [&](const Node* child) { return child->field == wanted; });
  return found == children.end() ? nullptr : *found;
}

bool Tree::expects_key() const {
  return !m_open.empty() && m_open.back().measured.node->is_map() && !m_open.back().key;
}

void Tree::add(Node node, std::string_view anchor) {
  node.anchored = !anchor.empty();
  const size_t weight = k_value_weight + node.text.size();
  if (node.is_collection()) {
    if (m_open.size() == k_max_depth) {
      throw m_document.too_deep(node.span.begin);
    }
    m_open.push_back({{&attach(std::move(node)), weight, 1}, std::string(anchor)});
  } else if (expects_key()) {
    if (node.anchored) {
      m_anchors[std::string(anchor)] = {&m_nodes.emplace_back(node), weight, 0};
    }
    m_open.back().measured.weight += weight;
    m_open.back().key = std::move(node);
  } else {
    finish({&attach(std::move(node)), weight, 0}, anchor);
  }
}

void Tree::add_alias(std::string_view anchor, Span span) {
  const auto found = m_anchors.find(std::string(anchor));
  if (found == m_anchors.end()) {
    throw m_document.error(span.begin, "the alias " + quote("*" + std::string(anchor))
                                           + " has no anchor above it; if it is text, put it in quotes");
  }
  const Measured target = found->second;
  m_aliased_weight += target.weight;
  if (m_aliased_weight > k_max_aliased_megabytes << 20U) {
    throw m_document.error(span.begin, "the aliases expand to more than " + std::to_string(k_max_aliased_megabytes)
                                           + " MB, which is the limit; use fewer of them");
  }
  if (m_open.size() + target.height > k_max_depth) {
    throw m_document.too_deep(span.begin);
  }
  Node copy{.kind = target.node->kind,
            .style = Node::Style::alias,
            .span = span,
            .text = target.node->text,
            .children = target.node->children};
  if (copy.is_collection()) {
    finish({&attach(std::move(copy)), target.weight, target.height}, {});
  } else {
    add(std::move(copy));
  }
}

void Tree::close(size_t end) {
  const Open closed = std::move(m_open.back());
  m_open.pop_back();
  closed.measured.node->span.end = end;
  if (m_syntax == Syntax::yaml && closed.measured.node->is_map()) {
    merge_keys(*closed.measured.node);
  }
  finish(closed.measured, closed.anchor);
}

Node& Tree::attach(Node node) {
  if (expects_key()) {
    throw m_document.error(node.span.begin, "a list or a map is used as a key; if it is text, put it in quotes");
  }
  if (m_nodes.size() >= k_max_values) {
    throw m_document.error(node.span.begin, "the file has more than " + std::to_string(k_max_values)
                                                + " values, which is the limit; split it");
  }
  Node& stored = m_nodes.emplace_back(std::move(node));
  stored.key_begin = stored.span.begin;
  if (m_open.empty()) {
    m_root = &stored;
    return stored;
  }
  if (std::optional<Node> key = std::exchange(m_open.back().key, std::nullopt)) {
    stored.key = std::move(key->text);
    stored.key_begin = key->span.begin;
    stored.field = field_named(stored.key);
  }
  m_open.back().measured.node->children.push_back(&stored);
  return stored;
}

void Tree::finish(const Measured& measured, std::string_view anchor) {
  if (!anchor.empty()) {
    m_anchors[std::string(anchor)] = measured;
  }
  if (!m_open.empty()) {
    Measured& parent = m_open.back().measured;
    parent.weight += measured.weight;
    parent.height = std::max(parent.height, measured.height + 1);
  }
}

void Tree::merge_keys(Node& map) const {
  std::vector<const Node*> bases;
  std::erase_if(map.children, [&](const Node* member) {
    const bool merges = member->key == "<<" && member->is_collection();
    if (merges && member->is_map()) {
      bases.push_back(member);
    } else if (merges) {
      bases.insert(bases.end(), member->children.begin(), member->children.end());
    }
    return merges;
  });
  if (bases.empty()) {
    return;
  }
  std::unordered_set<std::string_view> keys;
  for (const Node* member : map.children) {
    keys.insert(member->key);
  }
  for (const Node* base : bases) {
    std::copy_if(base->children.begin(), base->children.end(), std::back_inserter(map.children),
                 [&](const Node* member) { return base->is_map() && keys.insert(member->key).second; });
  }
}

std::string outline(const Node& value) {
  std::string text;
  write_outline(text, value, 0);
  return text;
}

std::string outline_with_key(const Node& member) {
  std::string value;
  write_outline(value, member, 2);
  return value.empty() ? value : member.key + (member.is_scalar() ? ": " : ":\n  ") + value;
}

}  // namespace ralph::sources
