// One reply of /api/chat, which arrives as lines of JSON.
#pragma once

#include "common/json.hpp"

namespace ralph::ollama {

struct ToolCall {
  std::string id;
  std::string name;
  std::string arguments;  // A JSON object.
};

struct Reply {
  enum class Ending {
    missing,  // The stream stopped before its last line.
    complete,
    out_of_room,
    error,
  };

  std::string content{};
  std::string thinking{};
  std::vector<ToolCall> calls{};
  uint64_t prompt_tokens = 0;
  uint64_t output_tokens = 0;
  Ending ending = Ending::missing;
  std::string error{};
  int http_status = 0;  // Of an error that came in place of the stream.
};

class ReplyReader {
public:
  // The body, in pieces of any size.
  void feed(std::string_view piece);

  Reply finish();

private:
  void read_line();

  JsonReader m_reader;
  std::string m_line;
  Reply m_reply;
};

}  // namespace ralph::ollama
