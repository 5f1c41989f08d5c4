#include <nlohmann/json.hpp>

#include "source_common/places.hpp"
#include "source_common/text.hpp"
#include "source_common/tree_source.hpp"

namespace ralph::sources {
namespace {

// Just past the string that opens at the offset.
size_t end_of_string(std::string_view text, size_t offset) {
  for (++offset; offset < text.size() && text[offset] != '"'; ++offset) {
    offset += text[offset] == '\\' ? 1 : 0;
  }
  return std::min(offset + 1, text.size());
}

// The offset itself if no comment starts there, or it is never closed.
size_t end_of_comment(std::string_view text, size_t offset) {
  if (text.substr(offset, 2) == "//") {
    return std::min(text.find_first_of("\r\n", offset), text.size());
  }
  const size_t close = text.substr(offset, 2) == "/*" ? text.find("*/", offset + 2) : std::string_view::npos;
  return close == std::string_view::npos ? offset : close + 2;
}

// Blanks out the byte-order mark, comments and trailing commas, so that every value keeps its offset.
std::string strict_json(const Document& document) {
  std::string text(document.bytes());
  std::fill_n(text.begin(), document.start(), ' ');
  size_t previous = 0;
  for (size_t i = 0; i < text.size();) {
    const char letter = text[i];
    if (letter == '/') {
      const size_t end = end_of_comment(text, i);
      if (end == i) {
        throw document.error(i, "this `/` starts no comment, or one that is never closed; remove it or close it");
      }
      std::fill_n(text.data() + i, end - i, ' ');
      i = end;
      continue;
    }
    if ((letter == ']' || letter == '}') && text[previous] == ',') {
      text[previous] = ' ';
    }
    previous = static_cast<unsigned char>(letter) > ' ' ? i : previous;
    i = letter == '"' ? end_of_string(text, i) : i + 1;
  }
  return text;
}

// Builds the tree from the parser's events. They carry no offsets, so it steps through the tokens alongside.
class JsonEvents {
public:
  JsonEvents(std::string_view text, Tree& tree) : m_text(text), m_tree(tree) {}

  bool null() { return add({.span = next_token()}); }
  bool boolean(bool /*value*/) { return literal(); }
  bool number_integer(int64_t /*value*/) { return literal(); }
  bool number_unsigned(uint64_t /*value*/) { return literal(); }
  bool number_float(double /*value*/, const std::string& /*text*/) { return literal(); }
  bool binary(nlohmann::json::binary_t& /*value*/) { return false; }
  bool key(std::string& text) { return string(text); }
  bool start_object(size_t /*size*/) { return add({.kind = Node::Kind::map, .span = next_token()}); }
  bool start_array(size_t /*size*/) { return add({.kind = Node::Kind::list, .span = next_token()}); }
  bool end_object() { return end_array(); }

  bool string(std::string& text) {
    return add({.kind = Node::Kind::scalar, .style = Node::Style::quoted, .span = next_token(), .text = text});
  }

  bool end_array() {
    m_tree.close(next_token().end);
    return true;
  }

  bool parse_error(size_t position, const std::string& /*token*/, const nlohmann::json::exception& failure) {
    const Document& document = m_tree.document();
    const size_t offset = std::clamp(position, document.start() + 1, m_text.size()) - 1;
    std::string_view reason = failure.what();
    const size_t dash = reason.find(" - ");
    reason.remove_prefix(dash == std::string_view::npos ? reason.find(' ') + 1 : dash + 3);
    throw document.error(offset, "the JSON is not valid on line " + std::to_string(document.line_number(offset))
                                     + ", near " + quote(near(offset)) + ": "
                                     + std::string(clip(reason.substr(0, reason.find("; last read")), 200)));
  }

private:
  std::string_view near(size_t offset) const {
    const std::string_view line = m_tree.document().line_at(offset);
    const size_t column = offset - m_tree.document().span_of(line).begin;
    return trim(line.substr(column > 40 ? clip(line, column - 40).size() : 0));
  }

  Span next_token() {
    const size_t begin = m_text.find_first_not_of(" \t\r\n,:", m_offset);
    if (m_text[begin] == '"') {
      m_offset = end_of_string(m_text, begin);
    } else if (std::string_view("[]{}").find(m_text[begin]) != std::string_view::npos) {
      m_offset = begin + 1;
    } else {
      m_offset = std::min(m_text.find_first_of(" \t\r\n,]}", begin), m_text.size());
    }
    return {begin, m_offset};
  }

  // Numbers stay as they are written: the id 1.10 is not 1.1.
  bool literal() {
    const Span span = next_token();
    return add({.kind = Node::Kind::scalar, .span = span, .text = std::string(m_tree.document().at(span))});
  }

  bool add(Node node) {
    m_tree.add(std::move(node));
    return true;
  }

  std::string_view m_text;
  Tree& m_tree;
  size_t m_offset = 0;
};

class JsonSource final : public TreeSource {
public:
  static PluginInfo plugin_info() {
    return {.name = "prd_json", .version = RALPH_VERSION, .description = "Stories or tasks in a JSON file"};
  }

  static SourceInfo source_info() {
    SourceInfo info{.file_extensions = {".json", ".jsonc"}};
    add_usual_places(info, 0, {"prd.json", "PRD.json"});
    add_usual_places(info, 1, {"tasks.json", "feature_list.json"});
    add_patterns(info, 2,
                 {"tasks/prd*.json", "plans/prd*.json", ".agents/tasks/*.json", ".taskmaster/tasks/tasks.json"});
    return info;
  }

private:
  Tree parse(const Document& document) const override {
    Tree tree(document, Syntax::json);
    const std::string text = strict_json(document);
    if (!skip(text, k_blanks).empty()) {
      JsonEvents events(text, tree);
      nlohmann::json::sax_parse(text, &events);
    }
    return tree;
  }
};

}  // namespace
}  // namespace ralph::sources

RALPH_EXPORT_PLUGIN(ralph::sources::JsonSource);
