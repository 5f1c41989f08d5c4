// A scripted HTTP server on a free loopback port. It serves one request at a time.
#pragma once

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace ralph::test {

struct HttpRequest {
  std::string method;
  std::string target;                          // The path and the query.
  std::map<std::string, std::string> headers;  // Names are in lower case.
  std::string body;
};

struct HttpReply {
  enum class Ending {
    whole,
    cut,      // The connection closes after the body, which was announced as longer.
    stalled,  // Likewise, but it stays open until the client leaves.
  };

  int status = 200;
  std::string body{};
  std::vector<std::string> headers{};  // "Name: value"
  Ending ending = Ending::whole;
};

class HttpServer {
public:
  using Handler = std::function<HttpReply(const HttpRequest&)>;

  // The handler is called on the server's thread.
  explicit HttpServer(Handler handler) : m_handler(std::move(handler)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t length = sizeof(address);
    if (bind(m_listener, generic, length) != 0 || listen(m_listener, 16) != 0
        || getsockname(m_listener, generic, &length) != 0 || pipe(m_stop.data()) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot listen on the loopback address");
    }
    m_port = ntohs(address.sin_port);
    m_thread = std::thread([this] { serve(); });
  }

  // Gives these replies in order, and then the last one again.
  explicit HttpServer(std::vector<HttpReply> replies)
      : HttpServer([replies = std::move(replies), next = size_t{0}](const HttpRequest&) mutable {
          return replies[std::min(next++, replies.size() - 1)];
        }) {}

  ~HttpServer() {
    stop();
    for (const int descriptor : {m_listener, m_stop[0], m_stop[1]}) {
      close(descriptor);
    }
  }

  // From now on connections are refused.
  void stop() {
    if (m_thread.joinable() && write(m_stop[1], "x", 1) == 1) {
      m_thread.join();
      shutdown(m_listener, SHUT_RDWR);
    }
  }

  std::string url(const std::string& target = "") const {
    return "http://127.0.0.1:" + std::to_string(m_port) + target;
  }

  // A request is listed before it is answered.
  std::vector<HttpRequest> requests() const {
    const std::lock_guard lock(m_mutex);
    return m_requests;
  }

private:
  // False once the server is to stop.
  bool wait_for(int descriptor) const {
    std::array<pollfd, 2> watched{{{m_stop[0], POLLIN}, {descriptor, POLLIN}}};
    while (poll(watched.data(), watched.size(), -1) < 0) {
    }
    return watched[0].revents == 0;
  }

  bool read_more(int client, std::string& bytes) const {
    std::array<char, 16384> buffer{};
    const ssize_t count = wait_for(client) ? read(client, buffer.data(), buffer.size()) : 0;
    bytes.append(buffer.data(), std::max<ssize_t>(count, 0));
    return count > 0;
  }

  static HttpRequest parse_head(const std::string& head) {
    const size_t target = head.find(' ') + 1;
    HttpRequest request{head.substr(0, target - 1), head.substr(target, head.find(' ', target) - target)};
    for (size_t start = head.find("\r\n") + 2; start < head.size(); start = head.find("\r\n", start) + 2) {
      const size_t colon = head.find(": ", start);
      std::string name = head.substr(start, colon - start);
      std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
      request.headers[name] = head.substr(colon + 2, head.find("\r\n", start) - colon - 2);
    }
    return request;
  }

  std::optional<HttpRequest> read_request(int client) const {
    std::string bytes;
    while (bytes.find("\r\n\r\n") == std::string::npos) {
      if (!read_more(client, bytes)) {
        return std::nullopt;
      }
    }
    const size_t head_size = bytes.find("\r\n\r\n") + 2;
    HttpRequest request = parse_head(bytes.substr(0, head_size));
    request.body = bytes.substr(head_size + 2);
    const auto length = request.headers.find("content-length");
    while (length != request.headers.end() && request.body.size() < std::stoul(length->second)) {
      if (!read_more(client, request.body)) {
        return std::nullopt;
      }
    }
    return request;
  }

  void answer(int client, const HttpReply& reply) const {
    const size_t length = reply.body.size() + (reply.ending == HttpReply::Ending::whole ? 0 : 1);
    std::string bytes = "HTTP/1.1 " + std::to_string(reply.status) + " Scripted\r\nConnection: close\r\n";
    for (const std::string& header : reply.headers) {
      bytes += header + "\r\n";
    }
    bytes += "Content-Length: " + std::to_string(length) + "\r\n\r\n" + reply.body;
    send(client, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (reply.ending == HttpReply::Ending::stalled) {
      wait_for(client);
    }
  }

  void serve() {
    while (wait_for(m_listener)) {
      const int client = accept4(m_listener, nullptr, nullptr, SOCK_CLOEXEC);
      if (const std::optional<HttpRequest> request = read_request(client)) {
        {
          const std::lock_guard lock(m_mutex);
          m_requests.push_back(*request);
        }
        answer(client, m_handler(*request));
      }
      close(client);
    }
  }

  Handler m_handler;
  int m_listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  std::array<int, 2> m_stop{};
  uint16_t m_port = 0;
  mutable std::mutex m_mutex;
  std::vector<HttpRequest> m_requests;
  std::thread m_thread;
};

}  // namespace ralph::test
