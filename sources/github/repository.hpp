// The API as seen from one repository.
#pragma once

#include "api.hpp"

namespace ralph::github {

// Cheap to copy. Paths start with a slash and lie below /repos/OWNER/REPO. Every call may throw Refusal.
class Repository {
public:
  Repository(Api& api, RepositoryName name) : m_api(&api), m_name(std::move(name)) {}

  Api& api() const { return *m_api; }
  const RepositoryName& name() const { return m_name; }
  std::string url(const std::string& path) const;
  Repository with(Patience patience) const;

  Reply get(const std::string& path) const;

  // Nothing if it is not there.
  std::optional<Reply> find(const std::string& path) const;

  // Visits the items of every page. They are the reply itself, or its member `key`.
  void each(const std::string& path, std::string_view key, const std::function<void(const Json&)>& visit) const;

  // Without `took_effect` the write must be one that can be repeated.
  Reply write(const std::string& method, const std::string& path, const JsonMembers& body = {},
              std::function<bool()> took_effect = {}) const;

  // The whole reply, which has `data` and no errors. A mutation must be one that can be repeated.
  Reply graphql(std::string_view query, const JsonMembers& variables) const;

  // The variables $owner and $name.
  JsonMembers name_variables() const;

  // The login that the token stands for. Empty if GitHub will not say.
  std::string viewer() const;

private:
  Api* m_api;
  RepositoryName m_name;
  Patience m_patience = Patience::waits;
};

inline std::string text_of(const Json& value) { return std::string(value.text()); }

}  // namespace ralph::github
