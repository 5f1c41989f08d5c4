#include "toolbox.hpp"

#include <algorithm>
#include <charconv>

#include "history.hpp"

namespace ralph::ollama {

struct Parameter {
  std::string name;
  std::string_view description;
  std::string_view type = "string";
  std::optional<std::string> fallback{};  // Without one it is required.
};

namespace {

constexpr int k_timed_out = 124;  // The exit status of timeout(1).

// A value that is not a string is taken as its JSON: servers turn what looks like a number or an object into one.
std::map<std::string, std::string> read_arguments(const std::string& json, const std::vector<Parameter>& parameters) {
  JsonReader reader;
  const Json given = reader.read(json);
  std::map<std::string, std::string> arguments;
  for (const Parameter& parameter : parameters) {
    if (const Json value = given[parameter.name]) {
      const std::string dumped = value.dump();
      arguments[parameter.name] = dumped.starts_with('"') ? value.text() : std::string_view(dumped);
    } else if (parameter.fallback) {
      arguments[parameter.name] = *parameter.fallback;
    } else {
      throw Error("the argument `" + parameter.name + "` is missing");
    }
  }
  return arguments;
}

std::string parameter_schema(const std::vector<Parameter>& parameters) {
  JsonMembers properties;
  std::string required;
  for (const Parameter& parameter : parameters) {
    properties.emplace_back(parameter.name, json_object({{"type", json_string(parameter.type)},
                                                         {"description", json_string(parameter.description)}}));
    if (!parameter.fallback) {
      required.append(required.empty() ? "" : ",").append(json_string(parameter.name));
    }
  }
  return json_object(
      {{"type", json_string("object")}, {"required", "[" + required + "]"}, {"properties", json_object(properties)}});
}

// Whole lines from `first_line` on, as many as fit.
std::string page_of(std::string_view text, size_t first_line, size_t limit) {
  for (size_t line = 1; line < first_line && !text.empty(); ++line) {
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
  if (text.empty()) {
    return first_line > 1 ? "[there are not that many lines]" : "[empty]";
  }
  if (text.size() <= limit) {
    return std::string(text);
  }
  const size_t last_break = text.rfind('\n', limit);
  const bool line_fits = last_break != std::string_view::npos;
  const std::string page = line_fits ? std::string(text.substr(0, last_break + 1))
                                     : std::string(text.substr(0, limit)) + " [the rest of this line is left out]\n";
  const size_t next_line = first_line + std::count(page.begin(), page.end(), '\n');
  return page + "[there is more: read again with first_line " + std::to_string(next_line) + "]";
}

}  // namespace

struct Toolbox::Tool {
  std::string_view name;
  std::string_view description;
  ToolKind kind;
  std::string (Toolbox::*carry_out)(const Arguments&);
  std::vector<Parameter> parameters;  // The first is the subject of a call.
};

struct Toolbox::Ended {
  int status;
  std::string output;
};

std::span<const Toolbox::Tool> Toolbox::tools() {
  static const Parameter k_path{"path", "Relative to the workspace"};
  static const Tool k_tools[] = {
      {"read",
       "Read a text file, or list a folder",
       ToolKind::read,
       &Toolbox::read,
       {k_path, {"first_line", "The line to start at", "integer", "1"}}},
      {"write",
       "Create a file, or replace all of it",
       ToolKind::edit,
       &Toolbox::write,
       {k_path, {"content", "The whole text of the file"}}},
      {"edit",
       "Replace one piece of a file",
       ToolKind::edit,
       &Toolbox::edit,
       {k_path, {"old_text", "Text that is in the file exactly once"}, {"new_text", "What to put in its place"}}},
      {"search",
       "Find the lines that match a pattern",
       ToolKind::read,
       &Toolbox::search,
       {{"pattern", "An extended regular expression"}, {"path", "The file or folder to search", "string", "."}}},
      {"run",
       "Run a bash command in the workspace. It gets no input, and all that it started ends with it",
       ToolKind::run,
       &Toolbox::run,
       {{"command", "The command line"}}},
  };
  return k_tools;
}

std::string Toolbox::definitions() {
  std::string list;
  for (const Tool& tool : tools()) {
    const std::string function = json_object({{"name", json_string(tool.name)},
                                              {"description", json_string(tool.description)},
                                              {"parameters", parameter_schema(tool.parameters)}});
    list.append(list.empty() ? "" : ",")
        .append(json_object({{"type", json_string("function")}, {"function", function}}));
  }
  return "[" + list + "]";
}

std::string Toolbox::use(const ToolCall& call) {
  const std::span<const Tool> known = tools();
  const auto tool = std::find_if(known.begin(), known.end(), [&](const Tool& each) { return each.name == call.name; });
  if (tool == known.end()) {
    m_session.tool(ToolKind::other, call.name, "");
    return "Error: there is no such tool; use read, write, edit, search or run";
  }
  try {
    const Arguments arguments = read_arguments(call.arguments, tool->parameters);
    m_session.tool(tool->kind, tool->name, arguments.at(tool->parameters.front().name));
    return (this->*tool->carry_out)(arguments);
  } catch (const std::runtime_error& failure) {
    std::string result = without_middle("Error: " + std::string(failure.what()), m_limits.result_size);
    m_session.text("[" + call.name + "] " + result);
    return result;
  }
}

std::string Toolbox::read(const Arguments& arguments) {
  const std::string& line = arguments.at("first_line");
  size_t first_line = 1;
  std::from_chars(line.data(), line.data() + line.size(), first_line);
  return page_of(m_workspace.read(arguments.at("path")), std::max<size_t>(first_line, 1), m_limits.result_size);
}

std::string Toolbox::write(const Arguments& arguments) {
  m_workspace.write(arguments.at("path"), arguments.at("content"));
  return "Written.";
}

std::string Toolbox::edit(const Arguments& arguments) {
  m_workspace.edit(arguments.at("path"), arguments.at("old_text"), arguments.at("new_text"));
  return "Edited.";
}

// git skips ignored and binary files, and follows no symbolic link.
std::string Toolbox::search(const Arguments& arguments) {
  const Ended grep =
      execute({"git", "--literal-pathspecs", "grep", "--untracked", "--no-recurse-submodules", "--no-color", "-nIE",
               "-e", arguments.at("pattern"), "--", m_workspace.locate(arguments.at("path")).string()});
  return grep.status == 1 ? "No line matches." : grep.output;
}

std::string Toolbox::run(const Arguments& arguments) {
  const Ended command = execute({"bash", "-c", arguments.at("command")});
  return command.output + "[exit status " + std::to_string(command.status) + "]";
}

// Through the session, so that it is confined. A server that the model starts must not use up the whole attempt.
Toolbox::Ended Toolbox::execute(const Strings& argv) {
  const std::string seconds = std::to_string(m_limits.command_seconds);
  Command command{.argv = {"timeout", "--kill-after=5", seconds}};
  for (const std::string& word : argv) {
    if (word.find('\0') != std::string::npos) {
      throw Error("an argument cannot hold a NUL character");
    }
    command.argv.push_back(word);
  }
  ralph_process* process = m_session.start(command);
  std::string output;
  while (const std::optional<Line> line = m_session.read_line(process)) {
    m_session.text("");
    output.append(line->text).push_back('\n');
    if (output.size() > 2 * m_limits.result_size) {
      output = without_middle(output, m_limits.result_size);
    }
  }
  const int status = m_session.end(process);
  return {status, without_middle(output, m_limits.result_size)
                      + (status == k_timed_out ? "[stopped after " + seconds + " seconds]\n" : "")};
}

}  // namespace ralph::ollama
