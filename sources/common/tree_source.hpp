// The one reading of JSON and YAML task files.
#pragma once

#include "tree.hpp"

namespace ralph::sources {

// A source that needs only a parser.
class TreeSource : public Source {
public:
  Backlog list(std::string_view bytes) override;
  std::string record(std::string_view bytes, const StateChange& change) override;

private:
  virtual Tree parse(const Document& document) const = 0;

  Tree read(const Document& document) const;
};

}  // namespace ralph::sources
