#include "system/ports.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <cerrno>
#include <mutex>
#include <set>

#include "system/files.hpp"

namespace ralph {
namespace {

bool is_taken(int port) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(static_cast<uint16_t>(port));
  const File trial(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  return bind(trial.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 && errno == EADDRINUSE;
}

}  // namespace

int unused_port(int first) {
  static std::mutex mutex;
  static std::set<int> handed_out;
  const std::lock_guard lock(mutex);
  while (is_taken(first) || !handed_out.insert(first).second) {
    ++first;
  }
  return first;
}

}  // namespace ralph
