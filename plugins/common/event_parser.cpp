#include "event_parser.hpp"

#include <strings.h>

#include <algorithm>

namespace ralph {
namespace {

struct ToolNames {
  ToolKind kind;
  std::vector<std::string_view> names;
};

const std::vector<ToolNames> k_tool_names = {
    {ToolKind::read,
     {"read", "read_file", "read_many_files", "view", "glob", "grep", "grep_search", "search_file_content", "rg", "ls",
      "list", "list_directory", "finder"}},
    {ToolKind::edit,
     {"edit", "write", "multiedit", "notebookedit", "write_file", "edit_file", "replace", "create", "create_file",
      "apply_patch", "patch", "delete"}},
    {ToolKind::run, {"bash", "shell", "run_shell_command", "shell_command"}},
    {ToolKind::delegate, {"agent", "task", "invoke_agent"}},
};

ToolKind tool_kind(std::string_view name) {
  for (const ToolNames& tools : k_tool_names) {
    for (const std::string_view known : tools.names) {
      if (known.size() == name.size() && strncasecmp(known.data(), name.data(), name.size()) == 0) {
        return tools.kind;
      }
    }
  }
  return ToolKind::other;
}

std::string_view tool_subject(Json input) {
  for (const std::string_view key : {"file_path", "command", "cmd", "filePath", "notebook_path", "pattern",
                                     "globPattern", "path", "dir_path", "url", "query", "description", "name"}) {
    if (const std::string_view subject = input[key].text(); !subject.empty()) {
      return subject;
    }
  }
  return {};
}

}  // namespace

void EventParser::line(std::string_view text, Session& session) {
  if (!text.starts_with('{')) {
    return;
  }
  if (const Json json = m_reader.read(text)) {
    event(json["type"].text(), json, session);
  }
}

Outcome EventParser::outcome(const Exit& exit) { return m_conclusion ? *m_conclusion : classify(exit, m_login); }

void EventParser::conclude(Outcome outcome, Session& session) {
  if (!std::exchange(m_conclusion, std::move(outcome))) {
    session.concluded(true);
  }
}

void EventParser::resume(Session& session) {
  if (m_conclusion) {
    m_conclusion.reset();
    session.concluded(false);
  }
}

void report_tool(std::string_view name, Json input, Session& session) {
  session.tool(tool_kind(name), name, tool_subject(input));
}

Usage without_cached_input(Usage usage) {
  usage.input -= std::min(usage.input, usage.cache_read + usage.cache_write);
  return usage;
}

}  // namespace ralph
