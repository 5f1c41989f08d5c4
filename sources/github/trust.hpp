// Whose words may become an agent's instructions.
#pragma once

#include "issue.hpp"

namespace ralph::github {

// For one thread at a time.
class Trust {
public:
  explicit Trust(const Config& config) : m_config(config) {}

  // Whether they have write access, or the settings name them.
  bool trusts(const Repository& repository, const std::string& login);

  // Whether the comment is a record that this or another runner left.
  bool is_record(const Repository& repository, const Comment& comment);

  // Why the issue may not be taken. Empty if it may.
  std::string objection(const Repository& repository, const Issue& issue);

  // Makes the next question about them go to GitHub.
  void forget(const std::string& login);

private:
  bool is_self(const Repository& repository, const std::string& login);
  bool approves(const IssueEvent& event, const Issue& issue) const;
  std::string objection_to_edits(const Repository& repository, const Issue& issue,
                                 const std::vector<IssueEvent>& events, size_t approval);

  const Config& m_config;
  std::map<std::string, bool> m_writers;
  std::optional<std::string> m_self;
};

}  // namespace ralph::github
