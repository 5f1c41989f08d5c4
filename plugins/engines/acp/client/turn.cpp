#include "turn.hpp"

namespace ralph::acp {
namespace {

ToolKind kind_of_call(std::string_view kind) {
  if (kind == "read" || kind == "search") {
    return ToolKind::read;
  }
  if (kind == "edit" || kind == "delete" || kind == "move") {
    return ToolKind::edit;
  }
  return kind == "execute" ? ToolKind::run : ToolKind::other;
}

// Empty if the agent has not said yet. The location of a command is only its folder.
std::string_view subject_of_call(std::string_view kind, Json fields) {
  if (kind == "execute") {
    return fields["rawInput"]["command"].text();
  }
  const std::string_view pattern = fields["rawInput"]["pattern"].text();
  const std::vector<Json> locations = fields["locations"].items();
  return pattern.empty() && !locations.empty() ? locations.front()["path"].text() : pattern;
}

}  // namespace

void Turn::on_update(Json update) {
  const std::string_view type = update["sessionUpdate"].text();
  if (type == "agent_message_chunk") {
    on_chunk(update);
  } else if (type == "tool_call" || type == "tool_call_update") {
    Call& call = merge(update);
    const std::string_view status = update["status"].text();
    const std::string_view subject = subject_of_call(call.kind, update);
    // Some agents announce a call before the model has finished its arguments.
    if (!subject.empty() || (!status.empty() && status != "pending")) {
      report(call, subject);
    }
    call.over = call.over || status == "completed" || status == "failed";
  }
}

void Turn::on_permission_request(Json tool_call) {
  Call& call = merge(tool_call);
  report(call, subject_of_call(call.kind, tool_call));
}

std::string Turn::finish() {
  end_message();
  for (auto& [id, call] : m_calls) {
    report(call, "");
  }
  return m_last_message;
}

void Turn::on_chunk(Json update) {
  const std::string_view text = update["content"]["text"].text();
  if (m_dialect.notices_in_messages && (text.starts_with("Info: ") || text.starts_with("Warning: "))) {
    m_session.text(text);
    return;
  }
  if (const std::string_view id = update["messageId"].text(); !id.empty() && id != m_message_id) {
    end_message();
    m_message_id = id;
  }
  m_message += text;
}

void Turn::end_message() {
  if (m_message.find_first_not_of(" \t\r\n") != std::string::npos) {
    m_session.text(m_message);
    m_last_message = m_message;
  }
  m_message.clear();
}

// An update holds only the fields that have changed.
Turn::Call& Turn::merge(Json fields) {
  const auto [entry, is_new] = m_calls.try_emplace(std::string(fields["toolCallId"].text()));
  Call& call = entry->second;
  const bool id_is_reused = call.over && fields["sessionUpdate"].text() == "tool_call";
  if (is_new || id_is_reused) {
    end_message();
    call = {};
  }
  if (fields["kind"]) {
    call.kind = fields["kind"].text();
  }
  if (fields["title"]) {
    call.title = fields["title"].text();
  }
  return call;
}

void Turn::report(Call& call, std::string_view subject) {
  if (!std::exchange(call.reported, true)) {
    m_session.tool(kind_of_call(call.kind), call.kind, subject.empty() ? call.title : subject);
  }
}

}  // namespace ralph::acp
