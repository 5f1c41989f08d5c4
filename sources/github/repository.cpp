#include "repository.hpp"

#include <set>

#include "prose.hpp"

namespace ralph::github {
namespace {

constexpr size_t k_page_size = 100;

}  // namespace

std::string Repository::url(const std::string& path) const {
  return m_api->server().rest + "/repos/" + m_name.full() + path;
}

Repository Repository::with(Patience patience) const {
  Repository copy = *this;
  copy.m_patience = patience;
  return copy;
}

Reply Repository::get(const std::string& path) const { return m_api->send({.url = url(path), .patience = m_patience}); }

std::optional<Reply> Repository::find(const std::string& path) const {
  try {
    return get(path);
  } catch (const Refusal& refusal) {
    if (!refusal.is_missing()) {
      throw;
    }
    return std::nullopt;
  }
}

void Repository::each(const std::string& path, std::string_view key,
                      const std::function<void(const Json&)>& visit) const {
  std::string address = url(path) + (path.find('?') == std::string::npos ? "?" : "&");
  address += "per_page=" + std::to_string(k_page_size);
  std::set<std::string> seen;
  while (!address.empty() && seen.insert(address).second) {
    const Reply page = m_api->send({.url = address, .patience = m_patience});
    const std::vector<Json> items = (key.empty() ? page.json() : page[key]).items();
    if (page.next().empty() && items.size() >= k_page_size) {
      m_api->forget(address);  // Its ETag would stay the same when a page is added after it.
    }
    for (const Json& item : items) {
      visit(item);
    }
    address = page.next();
  }
}

Reply Repository::write(const std::string& method, const std::string& path, const JsonMembers& body,
                        std::function<bool()> took_effect) const {
  return m_api->send({.method = method,
                      .url = url(path),
                      .body = body.empty() ? "" : json_object(body),
                      .writes = true,
                      .patience = m_patience,
                      .took_effect = std::move(took_effect)});
}

Reply Repository::graphql(std::string_view query, const JsonMembers& variables) const {
  Reply reply =
      m_api->send({.method = "POST",
                   .url = m_api->server().graphql,
                   .body = json_object({{"query", json_string(query)}, {"variables", json_object(variables)}}),
                   .writes = query.starts_with("mutation"),
                   .patience = m_patience});
  const std::vector<Json> errors = reply["errors"].items();
  if (!errors.empty() || !reply["data"]) {
    const std::string reason = errors.empty() ? "no data" : one_line(clip(errors[0]["message"].text(), 400));
    throw Refusal(403, "GitHub's GraphQL API answered: " + reason);
  }
  return reply;
}

JsonMembers Repository::name_variables() const {
  return {{"owner", json_string(m_name.owner)}, {"name", json_string(m_name.name)}};
}

std::string Repository::viewer() const {
  try {
    return text_of(m_api->send({.url = m_api->server().rest + "/user", .patience = m_patience})["login"]);
  } catch (const Refusal& refusal) {
    if (!refusal.is_hidden()) {
      throw;
    }
  }
  // The token of an app or a workflow is no user's.
  try {
    return text_of(graphql("query { viewer { login } }", {})["data"]["viewer"]["login"]);
  } catch (const Refusal&) {
    return "";
  }
}

}  // namespace ralph::github
