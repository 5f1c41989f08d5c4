#pragma once

#include <ralph/engine.hpp>

#include "host/instance.hpp"

namespace ralph {

class LoadedEngine final : public Engine, public Instance<ralph_engine> {
public:
  using Instance::Instance;

  // What the session throws, other than from `start`, is held back while the plugin runs and thrown afterwards.
  Outcome run(const Request& request, Session& session) const override;
};

}  // namespace ralph
