// HTTP for plugins. No error quotes an address or a header, since either may be a secret.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <ralph/plugin.hpp>

namespace ralph::http {

struct Header {
  std::string name;
  std::string value;
};

struct Request {
  std::string method = "GET";
  std::string url{};
  std::vector<Header> headers{};
  std::string body{};

  // For the whole exchange, redirects included.
  std::chrono::milliseconds timeout = std::chrono::seconds(30);

  // Optional. Asked before connecting, and then at least five times a second.
  std::function<bool()> cancelled{};

  // Optional. Takes the body of a 2xx response as it arrives, in place of Response::body. What it throws ends the
  // exchange and is thrown by `send`.
  std::function<void(std::string_view)> on_body{};

  // A longer body is a failure, streamed or not.
  size_t max_body_size = size_t{64} << 20U;
};

struct Response {
  int status = 0;
  std::vector<Header> headers{};
  std::string body{};

  bool ok() const { return status / 100 == 2; }

  // The first header of that name, in any case. Empty if there is none.
  std::string header(const std::string& name) const;
};

// There was no whole response. A response with a bad status is not a Failure.
class Failure : public Error {
public:
  enum class Kind {
    invalid,      // The request cannot be sent as it is.
    unreachable,  // The server has not seen the request.
    timed_out,
    cancelled,
    broken,  // The server may have acted on the request.
  };

  Failure(Kind kind, const std::string& message) : Error(message), m_kind(kind) {}
  Kind kind() const { return m_kind; }

private:
  Kind m_kind;
};

// Keeps connections open between requests. For one thread at a time.
//
// A redirect is followed only to the same scheme, host and port, and only if it keeps the method; any other is returned
// as the response. The proxy variables are honoured, except for loopback addresses.
class Client {
public:
  Client();

  // Throws Failure.
  Response send(const Request& request);

private:
  std::unique_ptr<void, void (*)(void*)> m_connections;
};

}  // namespace ralph::http
