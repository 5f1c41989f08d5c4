#pragma once

#include <ralph/source.hpp>

#include "host/instance.hpp"

namespace ralph {

class LoadedSource final : public Source, public Instance<ralph_source> {
public:
  using Instance::Instance;

  Backlog list(std::string_view document) override;
  std::string record(std::string_view document, const StateChange& change) override;
};

}  // namespace ralph
