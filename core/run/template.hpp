#pragma once

#include <map>
#include <ralph/plugin.hpp>

namespace ralph {

using Variables = std::map<std::string, std::string, std::less<>>;

// Text with {{name}} variables. Values are never searched for further variables.
class Template {
public:
  // Throws, naming `origin` and the line, for a variable that is not one of `known`.
  Template(std::string_view text, const Strings& known, const std::string& origin);

  bool uses(std::string_view name) const;

  // A variable without a value is empty.
  std::string render(const Variables& values) const;

private:
  struct Piece {
    std::string text;
    std::string variable;  // Follows the text. Empty in the last piece.
  };

  std::vector<Piece> m_pieces;
};

}  // namespace ralph
