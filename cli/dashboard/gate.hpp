// Who may ask the dashboard, and what they have asked for.
#pragma once

#include <map>

#include "cli/dashboard/http_server.hpp"

namespace ralph::dashboard {

// Thrown for a request that gets an error.
struct Refusal {
  unsigned status = 0;
  std::string reason;
};

// What follows the token in an address.
struct Route {
  std::string name;
  std::map<std::string, std::string> parameters;

  // Empty if it is absent.
  std::string text(const std::string& parameter) const;
  size_t number(const std::string& parameter, size_t fallback = 0) const;
};

// The token is the first part of every path, so that the page's relative addresses carry it.
class Gate {
public:
  Gate();

  const std::string& token() const { return m_token; }

  // Throws a Refusal unless it is a GET with the token, addressed to this machine.
  Route admit(const Request& request) const;

  // Those that keep the page from loading or leaking anything.
  static std::vector<std::pair<std::string, std::string>> headers();

private:
  std::string m_token;
};

}  // namespace ralph::dashboard
