#pragma once

#include <ralph/source.hpp>
#include <ralph/tracker.hpp>

#include "host/instance.hpp"

namespace ralph {

class LoadedSource final : public Source, public Tracker, public Forge, public Instance<ralph_source> {
public:
  using Instance::Instance;

  Backlog list(std::string_view document) override;
  std::string record(std::string_view document, const StateChange& change) override;

  // The functions of an extension throw if the plugin does not have it.
  bool is_tracker() const { return extension(RALPH_TRACKER) != nullptr; }
  std::string story_form() const;
  std::string set_up(const std::string& folder) override;
  void refine(const std::string& id, const std::string& message) override;

  void require_remote() override;
  CiReport ci(const std::string& commit) override;
  std::string propose(const PullRequest& request) override;
  void merge(const std::string& branch, const std::string& commit) override;

private:
  template <class Functions>
  const Functions& extension_functions(const char* id) const;
  const ralph_tracker& tracker() const;
  const ralph_forge& forge() const;
};

}  // namespace ralph
