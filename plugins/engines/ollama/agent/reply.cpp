#include "reply.hpp"

namespace ralph::ollama {

void ReplyReader::feed(std::string_view piece) {
  for (size_t end = piece.find('\n'); end != std::string_view::npos; end = piece.find('\n')) {
    m_line += piece.substr(0, end);
    piece.remove_prefix(end + 1);
    read_line();
  }
  m_line += piece;
}

Reply ReplyReader::finish() {
  read_line();
  return std::move(m_reply);
}

void ReplyReader::read_line() {
  const Json line = m_reader.read(std::exchange(m_line, {}));
  if (m_reply.ending != Reply::Ending::missing) {
    return;
  }
  const Json message = line["message"];
  m_reply.content += message["content"].text();
  m_reply.thinking += message["thinking"].text();
  for (const Json call : message["tool_calls"].items()) {
    // The call goes back to the server, which accepts only an object.
    const std::string arguments = call["function"]["arguments"].dump();
    m_reply.calls.push_back({std::string(call["id"].text()), std::string(call["function"]["name"].text()),
                             arguments.starts_with('{') ? arguments : "{}"});
  }
  if (line["error"]) {
    m_reply.ending = Reply::Ending::error;
    m_reply.error = line["error"].text();
  } else if (line["done"].is_true()) {
    m_reply.ending = line["done_reason"].text() == "length" ? Reply::Ending::out_of_room : Reply::Ending::complete;
    m_reply.prompt_tokens = line["prompt_eval_count"].count();
    m_reply.output_tokens = line["eval_count"].count();
  }
}

}  // namespace ralph::ollama
