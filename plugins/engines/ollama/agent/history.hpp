// The messages that the model sees. Left alone, the server would make room by dropping the task itself.
#pragma once

#include <deque>

#include "reply.hpp"

namespace ralph::ollama {

// A reply of the model, and what it was told in return.
struct Exchange {
  Reply reply;
  std::vector<std::string> results{};  // One for each call.
  std::string reminder{};              // For a reply that was of no use.
};

class History {
public:
  History(std::string_view instructions, std::string_view task);

  void add(Exchange exchange);

  // In bytes of JSON.
  size_t size() const;

  // Trims towards `limit`: first the bulk of old exchanges, then those exchanges, then the bulk of the latest. The
  // instructions and the task stay whole. Returns whether anything went.
  bool shrink_to(size_t limit);

  // The `messages` of a request.
  std::string json() const;

private:
  struct Entry {
    Exchange exchange;
    std::string json;
  };

  static void abridge(Entry& entry, size_t longest);

  std::string m_opening;
  std::deque<Entry> m_entries;
};

// The start and the end of a text in about `limit` bytes, with a note between them of what is missing.
std::string without_middle(std::string_view text, size_t limit);

}  // namespace ralph::ollama
