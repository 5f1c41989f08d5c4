// The agent itself: asks the model and carries out its tool calls until it answers in words.
#pragma once

#include "config.hpp"
#include "history.hpp"
#include "server.hpp"
#include "toolbox.hpp"

namespace ralph::ollama {

class ToolLoop {
public:
  ToolLoop(const Request& request, const Config& config, Model model, Server& server, Session& session);

  // Throws Halt or http::Failure for any other end.
  std::string last_message();

private:
  Reply ask();
  std::string request_body() const;
  size_t room_for_history() const;
  void count(const Reply& reply, size_t bytes_sent);
  void carry_out(Reply reply);
  void remind(Reply reply);

  const Config& m_config;
  Model m_model;
  Server& m_server;
  Session& m_session;
  uint64_t m_context;  // Tokens.
  std::string m_tools = Toolbox::definitions();
  Toolbox m_toolbox;
  History m_history;
  Usage m_usage;
  double m_bytes_per_token = 3;
  int m_useless_replies = 0;  // In a row.
};

}  // namespace ralph::ollama
