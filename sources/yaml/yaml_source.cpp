#include <yaml.h>

#include <memory>

#include "source_common/places.hpp"
#include "source_common/text.hpp"
#include "source_common/tree_source.hpp"

namespace ralph::sources {
namespace {

std::string_view as_text(const yaml_char_t* text) {
  return text == nullptr ? std::string_view() : reinterpret_cast<const char*>(text);
}

// Builds the tree from libyaml's events.
class YamlParser {
public:
  explicit YamlParser(Tree& tree) : m_tree(tree), m_document(tree.document()), m_offset(m_document.start()) {
    if (yaml_parser_initialize(&m_parser) == 0) {
      throw std::bad_alloc();
    }
    const std::string_view text = m_document.bytes().substr(m_document.start());
    yaml_parser_set_input_string(&m_parser, reinterpret_cast<const unsigned char*>(text.empty() ? "" : text.data()),
                                 text.size());
    yaml_parser_set_encoding(&m_parser, YAML_UTF8_ENCODING);
  }
  ~YamlParser() { yaml_parser_delete(&m_parser); }
  YamlParser(const YamlParser&) = delete;
  YamlParser& operator=(const YamlParser&) = delete;

  void parse() {
    for (bool more = true; more;) {
      yaml_event_t event;
      if (yaml_parser_parse(&m_parser, &event) == 0) {
        throw syntax_error();
      }
      const std::unique_ptr<yaml_event_t, decltype(&yaml_event_delete)> owner(&event, &yaml_event_delete);
      handle(event);
      more = event.type != YAML_STREAM_END_EVENT;
    }
  }

private:
  void handle(const yaml_event_t& event) {
    const Span span{offset_of(event.start_mark), offset_of(event.end_mark)};
    switch (event.type) {
    case YAML_SCALAR_EVENT:
      add(scalar(event, span), event.data.scalar.anchor);
      break;
    case YAML_SEQUENCE_START_EVENT:
      add(collection(Node::Kind::list, event.data.sequence_start.style == YAML_BLOCK_SEQUENCE_STYLE, span),
          event.data.sequence_start.anchor);
      break;
    case YAML_MAPPING_START_EVENT:
      add(collection(Node::Kind::map, event.data.mapping_start.style == YAML_BLOCK_MAPPING_STYLE, span),
          event.data.mapping_start.anchor);
      break;
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
      m_tree.close(span.end);
      break;
    case YAML_ALIAS_EVENT:
      m_tree.add_alias(as_text(event.data.alias.anchor), span);
      break;
    case YAML_DOCUMENT_END_EVENT:
      m_has_document = m_tree.root() != nullptr && m_tree.root()->kind != Node::Kind::null;
      break;
    default:
      break;
    }
  }

  // An empty document after the first, as a closing `---` makes, is no harm.
  void add(Node node, const yaml_char_t* anchor) {
    if (!m_has_document) {
      m_tree.add(std::move(node), as_text(anchor));
    } else if (node.kind != Node::Kind::null) {
      throw m_document.error(node.span.begin, "a second YAML document starts here; remove the `---` above it");
    }
  }

  static Node collection(Node::Kind kind, bool block, Span span) {
    return {.kind = kind, .style = block ? Node::Style::block : Node::Style::plain, .span = span};
  }

  static Node scalar(const yaml_event_t& event, Span span) {
    const std::string_view text(reinterpret_cast<const char*>(event.data.scalar.value), event.data.scalar.length);
    const yaml_scalar_style_t style = event.data.scalar.style;
    if (style == YAML_PLAIN_SCALAR_STYLE && (text.empty() || is_among(text, "~ null Null NULL"))) {
      return {.span = span};
    }
    Node node{.kind = Node::Kind::scalar, .span = span, .text = std::string(text)};
    if (style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE) {
      node.style = Node::Style::block;
    } else if (style != YAML_PLAIN_SCALAR_STYLE) {
      node.style = Node::Style::quoted;
    }
    return node;
  }

  // A mark counts characters. Each is near the one before, so stepping from there takes linear time in all.
  size_t offset_of(const yaml_mark_t& mark) {
    const std::string_view bytes = m_document.bytes();
    const auto continues = [&] { return m_offset < bytes.size() && (bytes[m_offset] & 0xC0) == 0x80; };
    for (; m_index < mark.index && m_offset < bytes.size(); ++m_index) {
      for (++m_offset; continues();) {
        ++m_offset;
      }
    }
    for (; m_index > mark.index; --m_index) {
      for (--m_offset; continues();) {
        --m_offset;
      }
    }
    return m_offset;
  }

  Error syntax_error() {
    const size_t offset = m_parser.error == YAML_READER_ERROR ? m_document.start() + m_parser.problem_offset
                                                              : offset_of(m_parser.problem_mark);
    const std::string problem = m_parser.problem == nullptr ? "out of memory" : m_parser.problem;
    std::string message =
        "the YAML is not valid on line " + std::to_string(m_document.line_number(offset)) + ": " + problem;
    if (m_parser.context != nullptr) {
      message += std::string(" ") + m_parser.context + " from line "
                 + std::to_string(m_document.line_number(offset_of(m_parser.context_mark)));
    }
    if (skip(m_document.line_at(offset), " ").starts_with('\t')) {
      message += "; indent with spaces, not tabs";
    } else if (m_parser.error == YAML_READER_ERROR) {
      message += "; remove the character";
    } else {
      message += "; check the indentation, and quote any text that holds `: ` or starts with a symbol";
    }
    return m_document.error(offset, message);
  }

  Tree& m_tree;
  const Document& m_document;
  yaml_parser_t m_parser{};
  size_t m_index = 0;
  size_t m_offset;
  bool m_has_document = false;
};

class YamlSource final : public TreeSource {
public:
  static PluginInfo plugin_info() {
    return {.name = "yaml", .version = RALPH_VERSION, .description = "Tasks in a YAML file"};
  }

  static SourceInfo source_info() {
    SourceInfo info{.file_extensions = {".yaml", ".yml"}};
    add_usual_places(info, 1, {"tasks.yaml", "tasks.yml", "prd.yaml", "prd.yml", "PRD.yaml"});
    add_patterns(info, 2, {"tasks/prd*.yaml", "plans/*.yaml", "plans/*.yml"});
    return info;
  }

private:
  Tree parse(const Document& document) const override {
    Tree tree(document, Syntax::yaml);
    YamlParser(tree).parse();
    return tree;
  }
};

}  // namespace
}  // namespace ralph::sources

RALPH_EXPORT_PLUGIN(ralph::sources::YamlSource);
