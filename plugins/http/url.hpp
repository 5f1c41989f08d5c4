// Addresses. They may be secrets, so nothing here puts one in a message.
#pragma once

#include <optional>
#include <string>

namespace ralph::http {

struct Url {
  std::string text;    // All of it.
  std::string scheme;  // "http" or "https".
  std::string host;    // An IPv6 address keeps its brackets.
  std::string port;    // The scheme's own if none was given.
  std::string path;    // Starts with a slash.

  // Nothing unless it is an absolute http or https address.
  static std::optional<Url> parse(const std::string& text);

  // Where a link or a `Location` header leads from here.
  std::optional<Url> resolve(const std::string& reference) const;

  // With "NAME=VALUE" added to the query.
  Url with_query(const std::string& parameter) const;

  bool same_origin(const Url& other) const;
  bool is_loopback() const;
};

}  // namespace ralph::http
