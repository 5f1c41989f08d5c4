#include "history.hpp"

namespace ralph::ollama {
namespace {

// Enough to recall what a call was about.
constexpr size_t k_abridged_length = 240;

std::string chat_message(std::string_view role, std::string_view content, JsonMembers more = {}) {
  more.insert(more.begin(), {{"role", json_string(role)}, {"content", json_string(content)}});
  return json_object(more);
}

// Each message has a comma before it.
std::string exchange_json(const Exchange& exchange) {
  const Reply& reply = exchange.reply;
  std::string calls;
  std::string results;
  for (size_t i = 0; i < exchange.results.size(); ++i) {
    const ToolCall& call = reply.calls.at(i);
    const std::string function = json_object({{"name", json_string(call.name)}, {"arguments", call.arguments}});
    calls.append(i == 0 ? "" : ",").append(json_object({{"id", json_string(call.id)}, {"function", function}}));
    results += ","
               + chat_message("tool", exchange.results[i],
                              {{"tool_name", json_string(call.name)}, {"tool_call_id", json_string(call.id)}});
  }
  JsonMembers more{{"tool_calls", "[" + calls + "]"}};
  if (!reply.thinking.empty()) {
    more.emplace_back("thinking", json_string(reply.thinking));
  }
  return "," + chat_message("assistant", reply.content, more) + results
         + (exchange.reminder.empty() ? "" : "," + chat_message("user", exchange.reminder));
}

std::string abridged_arguments(const std::string& arguments, size_t longest) {
  JsonReader reader;
  JsonMembers members;
  for (const auto& [name, value] : reader.read(arguments).members()) {
    members.emplace_back(
        name, value.text().size() > longest ? json_string(without_middle(value.text(), longest)) : value.dump());
  }
  return json_object(members);
}

}  // namespace

std::string without_middle(std::string_view text, size_t limit) {
  constexpr std::string_view note = "\n[... left out to save room ...]\n";
  if (text.size() <= std::max(limit, note.size())) {
    return std::string(text);
  }
  const size_t kept = limit - std::min(limit, note.size());
  return std::string(text.substr(0, kept / 3)).append(note).append(text.substr(text.size() - (kept - kept / 3)));
}

History::History(std::string_view instructions, std::string_view task)
    : m_opening(chat_message("system", instructions) + "," + chat_message("user", task)) {}

void History::add(Exchange exchange) {
  std::string json = exchange_json(exchange);
  m_entries.push_back({std::move(exchange), std::move(json)});
}

size_t History::size() const {
  size_t bytes = m_opening.size();
  for (const Entry& entry : m_entries) {
    bytes += entry.json.size();
  }
  return bytes;
}

bool History::shrink_to(size_t limit) {
  const size_t before = size();
  for (size_t i = 0; i + 1 < m_entries.size() && size() > limit; ++i) {
    abridge(m_entries[i], k_abridged_length);
  }
  while (m_entries.size() > 1 && size() > limit) {
    m_entries.pop_front();
  }
  for (size_t longest = size() / 2; !m_entries.empty() && size() > limit && longest >= k_abridged_length;
       longest /= 2) {
    abridge(m_entries.back(), longest);
  }
  return size() < before;
}

std::string History::json() const {
  std::string messages = "[" + m_opening;
  for (const Entry& entry : m_entries) {
    messages += entry.json;
  }
  return messages + "]";
}

void History::abridge(Entry& entry, size_t longest) {
  Reply& reply = entry.exchange.reply;
  reply.thinking.clear();
  reply.content = without_middle(reply.content, longest);
  for (ToolCall& call : reply.calls) {
    call.arguments = abridged_arguments(call.arguments, longest);
  }
  for (std::string& result : entry.exchange.results) {
    result = without_middle(result, longest);
  }
  entry.json = exchange_json(entry.exchange);
}

}  // namespace ralph::ollama
