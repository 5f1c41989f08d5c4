#pragma once

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <string>
#include <system_error>
#include <thread>

namespace ralph {

// Keeps connections open, and hangs up on the second message without an answer. A message's body ends with a full stop.
class ForgetfulServer {
public:
  ForgetfulServer() {
    auto* generic = reinterpret_cast<sockaddr*>(&m_address);
    socklen_t length = sizeof(m_address);
    if (bind(m_listener, generic, length) != 0 || listen(m_listener, 4) != 0
        || getsockname(m_listener, generic, &length) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot listen on the loopback address");
    }
    m_thread = std::thread([this] { serve(); });
  }

  // Its clients must have gone.
  ~ForgetfulServer() {
    shutdown(m_listener, SHUT_RDWR);
    m_thread.join();
    close(m_listener);
  }

  std::string url() const { return "http://127.0.0.1:" + std::to_string(ntohs(m_address.sin_port)); }
  int messages() const { return m_messages; }

private:
  static bool read_message(int client) {
    std::string bytes;
    for (char byte = 0; read(client, &byte, 1) == 1;) {
      bytes += byte;
      if (byte == '.' && bytes.find("\r\n\r\n") != std::string::npos) {
        return true;
      }
    }
    return false;
  }

  void serve() {
    const std::string answer = "HTTP/1.1 204 No Content\r\n\r\n";
    for (int client = 0; (client = accept(m_listener, nullptr, nullptr)) >= 0; close(client)) {
      while (read_message(client) && ++m_messages != 2) {
        send(client, answer.data(), answer.size(), MSG_NOSIGNAL);
      }
    }
  }

  int m_listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in m_address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  std::atomic<int> m_messages = 0;
  std::thread m_thread;
};

}  // namespace ralph
