#include "run/template.hpp"

#include <algorithm>

#include "system/text.hpp"

namespace ralph {
namespace {

// Other things in double braces, such as a JSX style, are plain text.
bool is_name(std::string_view text) {
  return !text.empty()
         && std::ranges::all_of(text, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
}

}  // namespace

Template::Template(std::string_view text, const Strings& known, const std::string& origin) {
  size_t taken = 0;
  for (size_t open = text.find("{{"); open != std::string_view::npos; open = text.find("{{", open + 1)) {
    const size_t close = text.find("}}", open);
    const std::string_view name = close == std::string_view::npos ? "" : trim(text.substr(open + 2, close - open - 2));
    if (!is_name(name)) {
      continue;
    }
    if (!contains(known, name)) {
      fail("{}:{}: there is no variable `{}`.{} The variables are: {}.", origin,
           std::ranges::count(text.substr(0, open), '\n') + 1, name, suggestion(name, known), join(known, ", "));
    }
    m_pieces.push_back({std::string(text.substr(taken, open - taken)), std::string(name)});
    taken = close + 2;
  }
  m_pieces.push_back({std::string(text.substr(taken)), ""});
}

bool Template::uses(std::string_view name) const {
  return std::ranges::find(m_pieces, name, &Piece::variable) != m_pieces.end();
}

std::string Template::render(const Variables& values) const {
  std::string text;
  for (const Piece& piece : m_pieces) {
    const auto value = values.find(piece.variable);
    text.append(piece.text).append(value == values.end() ? "" : value->second);
  }
  return text;
}

}  // namespace ralph
