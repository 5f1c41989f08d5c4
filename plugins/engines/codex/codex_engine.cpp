#include <ralph/words.hpp>

#include "common/command_line.hpp"
#include "common/event_parser.hpp"
#include "common/scratch_folder.hpp"

namespace ralph {
namespace {

// The script in `/usr/bin/bash -lc "script"`.
std::string without_shell(std::string_view command) {
  try {
    const Strings words = split_words(command);
    return words.size() == 3 && (words[1] == "-lc" || words[1] == "-c") ? words[2] : std::string(command);
  } catch (const Error&) {
    return std::string(command);
  }
}

void report_item(Json item, Session& session) {
  const std::string_view type = item["type"].text();
  if (type == "command_execution") {
    session.tool(ToolKind::run, "shell", without_shell(item["command"].text()));
  } else if (type == "file_change") {
    for (const Json change : item["changes"].items()) {
      session.tool(ToolKind::edit, "apply_patch", change["path"].text());
    }
  } else if (type == "collab_tool_call") {
    session.tool(ToolKind::delegate, item["tool"].text(), item["prompt"].text());
  } else if (type == "mcp_tool_call") {
    report_tool(std::string(item["server"].text()).append(".").append(item["tool"].text()), item["arguments"], session);
  } else if (type == "web_search") {
    report_tool(type, item, session);
  }
}

class CodexParser final : public EventParser {
public:
  explicit CodexParser(std::string model)
      : EventParser("run `codex login`, or set CODEX_API_KEY (OPENAI_API_KEY is not read)"),
        m_model(std::move(model)) {}

private:
  // Events and items of the type "error" are only warnings.
  void event(std::string_view type, Json event, Session& session) override {
    if (type == "item.started") {
      report_item(event["item"], session);
    } else if (type == "item.completed" && event["item"]["type"].text() == "agent_message") {
      m_last_message = event["item"]["text"].text();
      session.text(m_last_message);
    } else if (type == "turn.completed") {
      const Json usage = event["usage"];
      session.usage({without_cached_input({.model = m_model,
                                           .input = usage["input_tokens"].count(),
                                           .cache_read = usage["cached_input_tokens"].count(),
                                           .cache_write = usage["cache_write_input_tokens"].count(),
                                           .output = usage["output_tokens"].count()})});
      conclude(Outcome::finished(m_last_message), session);
    } else if (type == "turn.failed") {
      conclude(classified({std::string(event["error"]["message"].text())}), session);
    }
  }

  std::string m_model;
  std::string m_last_message;
};

class CodexEngine final : public CliEngine {
public:
  static PluginInfo plugin_info() {
    return {.name = "codex", .version = RALPH_VERSION, .description = "OpenAI Codex CLI", .rank = 20};
  }

  static EngineInfo engine_info() {
    return {.flags = RALPH_ENGINE_TOKENS | RALPH_ENGINE_SUBAGENTS,
            .programs = {"codex"},
            .install_hint = "npm install -g @openai/codex",
            .default_model = "gpt-6.3-astra",
            .state_paths = {"~/.codex/", "$CODEX_HOME/"}};
  }

  // Each subagent is a file of settings. A JSON string is also a TOML string.
  Outcome run(const Request& request, Session& session) const override {
    if (request.subagents.empty()) {
      return CliEngine::run(request, session);
    }
    const ScratchFolder scratch;
    Request extended = request;
    for (const Subagent& agent : request.subagents) {
      const std::string key = "agents." + agent.name;
      const std::string file = scratch.write(key + ".toml", "developer_instructions = " + json_string(agent.prompt));
      extended.arguments.insert(extended.arguments.end(), {"-c", key + ".description=" + json_string(agent.description),
                                                           "-c", key + ".config_file=" + json_string(file)});
    }
    return CliEngine::run(extended, session);
  }

  Command command(const Request& request) const override {
    CommandLine line(request);
    line.flag({"exec", "e"})
        .flag({"--json", "--experimental-json"})
        .drop_flag({"--full-auto", "--auto-edit", "--quiet", "-q"})
        .drop_option({"--ask-for-approval", "--approval-mode", "-a", "--cd", "-C"})
        .option({"--model", "-m"}, request.model)
        .add({"-c", "features.unbounded_connection_retries=false"});
    if (line.given({"--sandbox", "-s"})) {
      line.add({"-c", "approval_policy=\"never\""});
    } else if (!line.given({"--approve-for-me"})) {
      line.flag({"--dangerously-bypass-approvals-and-sandbox", "--yolo"});
    }
    return line.flag({"-"}).command();
  }

  std::unique_ptr<Parser> parser(const Request& request) const override {
    return std::make_unique<CodexParser>(chosen_model(request));
  }
};

}  // namespace
}  // namespace ralph

RALPH_EXPORT_PLUGIN(ralph::CodexEngine);
