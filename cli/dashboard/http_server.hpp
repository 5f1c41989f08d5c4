#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace ralph::dashboard {

struct Request {
  std::string method;
  std::string target;
  std::string host;
};

struct Reply {
  unsigned status = 200;
  std::string type;
  std::string body;
};

// Work that may take long. It is done on another thread, one piece at a time, and must not throw.
using LateReply = std::function<Reply()>;
using Answer = std::variant<Reply, LateReply>;

struct HttpService {
  uint16_t port = 0;                                         // 0 for any that is free.
  std::vector<std::pair<std::string, std::string>> headers;  // For every reply.
  std::function<void(uint16_t port)> on_listening;
  std::function<Answer(const Request&)> answer;  // Called on the serving thread. It must not throw.
};

// Serves on 127.0.0.1 until SIGINT or SIGTERM. Throws std::system_error if it cannot listen.
void serve_http(const HttpService& service);

}  // namespace ralph::dashboard
