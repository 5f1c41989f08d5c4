#include "tool_loop.hpp"

#include <algorithm>

namespace ralph::ollama {
namespace {

constexpr std::string_view k_instructions =
    "You are a coding agent in a git repository, and nobody is there to answer questions. Work only through the tools: "
    "read a file before you change it, make the change, then run the project's checks. Text in a reply changes no "
    "file. "
    "Old tool output may be shortened or gone; read it again if you need it. A reply without a tool call ends your "
    "work, "
    "so send one only when you have finished, and end it as the task says.";

constexpr int k_most_reminders = 2;

// A result may take about a sixth of the context.
size_t result_size_for(uint64_t context) { return std::clamp<size_t>(context / 2, 1024, 32768); }

bool is_malformed_call(const Reply& reply) { return complains_of(reply, "error parsing tool call"); }

bool is_answer(const Reply& reply) {
  return reply.ending == Reply::Ending::complete && reply.content.find_first_not_of(" \t\r\n") != std::string::npos;
}

}  // namespace

ToolLoop::ToolLoop(const Request& request, const Config& config, Model model, Server& server, Session& session)
    : m_config(config),
      m_model(std::move(model)),
      m_server(server),
      m_session(session),
      m_context(m_model.max_context == 0 ? config.num_ctx : std::min(config.num_ctx, m_model.max_context)),
      m_toolbox(request.folder, {result_size_for(m_context), config.command_timeout}, session),
      m_history(k_instructions, request.prompt),
      m_usage{.model = m_model.name} {
  if (m_model.is_local) {
    m_usage.cost_usd = 0;
    m_session.usage({m_usage});
  }
}

std::string ToolLoop::last_message() {
  for (uint64_t turn = 0; turn < m_config.max_turns; ++turn) {
    Reply reply = ask();
    m_session.text(reply.content);
    if (!reply.calls.empty()) {
      carry_out(std::move(reply));
    } else if (is_answer(reply)) {
      return reply.content;
    } else {
      remind(std::move(reply));
    }
  }
  throw Halt{Outcome::failed("the model had not finished after " + std::to_string(m_config.max_turns)
                             + " turns; split the task, or raise `plugins.ollama.max_turns`")};
}

Reply ToolLoop::ask() {
  // Well below the limit, so that the server's cache of the prompt stays good for some turns.
  if (m_history.size() > room_for_history()) {
    m_history.shrink_to(room_for_history() * 3 / 4);
  }
  Reply reply = m_server.chat(request_body());
  while (complains_of(reply, "exceeds the context length")) {
    if (!m_history.shrink_to(m_history.size() * 2 / 3)) {
      throw Halt{Outcome::failed("the task does not fit in a context of " + std::to_string(m_context) + " tokens; "
                                 + (m_context == m_model.max_context ? "choose a model with a longer one"
                                                                     : "raise `plugins.ollama.options.num_ctx`"))};
    }
    reply = m_server.chat(request_body());
  }
  if (reply.ending == Reply::Ending::missing) {
    throw Halt{Outcome::transient("Ollama's reply broke off")};
  }
  if (reply.ending == Reply::Ending::error && !is_malformed_call(reply)) {
    throw Halt{Server::meaning(reply, m_model.name)};
  }
  count(reply, m_history.size() + m_tools.size());
  return reply;
}

// `truncate` and `shift` are the server's two ways of silently forgetting the start of the conversation.
std::string ToolLoop::request_body() const {
  JsonMembers options(m_config.options.begin(), m_config.options.end());
  options.emplace_back("num_ctx", std::to_string(m_context));
  return json_object({{"model", json_string(m_model.name)},
                      {"messages", m_history.json()},
                      {"tools", m_tools},
                      {"options", json_object(options)},
                      {"truncate", "false"},
                      {"shift", "false"}});
}

// In bytes. A quarter of the context is kept for the reply.
size_t ToolLoop::room_for_history() const {
  const auto room = static_cast<size_t>(static_cast<double>(m_context) * 0.75 * m_bytes_per_token);
  return room - std::min(room, m_tools.size());
}

void ToolLoop::count(const Reply& reply, size_t bytes_sent) {
  if (reply.prompt_tokens > 0) {
    m_bytes_per_token =
        std::clamp(static_cast<double>(bytes_sent) / static_cast<double>(reply.prompt_tokens), 1.0, 4.0);
  }
  m_usage.input += reply.prompt_tokens;
  m_usage.output += reply.output_tokens;
  m_session.usage({m_usage});
}

void ToolLoop::carry_out(Reply reply) {
  m_useless_replies = 0;
  Exchange exchange{std::move(reply)};
  for (const ToolCall& call : exchange.reply.calls) {
    if (m_session.stopping()) {
      throw Halt{Outcome::failed("the run was stopped")};
    }
    exchange.results.push_back(m_toolbox.use(call));
  }
  m_history.add(std::move(exchange));
}

// The server swallows a call to a tool that does not exist, so an empty reply does not mean that the model is done.
void ToolLoop::remind(Reply reply) {
  const bool was_cut = reply.ending == Reply::Ending::out_of_room;
  if (++m_useless_replies > k_most_reminders) {
    throw Halt{
        Outcome::failed(was_cut ? "the model's replies keep running out of room; raise `plugins.ollama.options.num_ctx`"
                                : "the model keeps replying with neither words nor a valid tool call")};
  }
  m_history.add({.reply = std::move(reply),
                 .reminder = was_cut ? "Your reply was too long and was cut off. Go on in smaller steps."
                                     : "Your reply had no words and no valid tool call. Call read, write, edit, search "
                                       "or run, or give your last message."});
}

}  // namespace ralph::ollama
