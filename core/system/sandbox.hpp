#pragma once

#include "system/process.hpp"

namespace ralph {

// Lets a program write only where it is allowed to. A guard against accidents, not against a hostile program.
class Sandbox {
public:
  // Why programs cannot be confined here and how to change that, or nothing if they can.
  static std::optional<std::string> obstacle();

  // Of two nested paths the deeper one decides, and of two equal ones the later. Missing paths are skipped.
  void allow(const fs::path& path) { add(path, "--bind-try"); }
  void protect(const fs::path& path) { add(path, k_read_only); }

  Program confine(Program program) const;

private:
  static constexpr std::string_view k_read_only = "--ro-bind-try";

  struct Rule {
    fs::path path;
    std::string_view option;
  };

  void add(const fs::path& path, std::string_view option);

  std::vector<Rule> m_rules;
};

}  // namespace ralph
