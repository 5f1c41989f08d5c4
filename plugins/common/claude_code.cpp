#include "claude_code.hpp"

#include <unistd.h>

#include "json.hpp"

namespace ralph {
namespace {

void grant_permissions(CommandLine& line) {
  line.drop_flag({"--dangerously-skip-permissions", "--allow-dangerously-skip-permissions"});
  if (const auto mode = line.given({"--permission-mode"}); mode && *mode != "bypassPermissions") {
    return;
  }
  line.drop_option({"--permission-mode"});
  // Claude Code refuses root the bypass, unless the user has told it that this is a container.
  if (geteuid() != 0 || environment_variable("IS_SANDBOX") == "1") {
    line.flag({"--dangerously-skip-permissions"});
  } else {
    line.add({"--allowedTools", "Bash,Read,Edit,Write,WebFetch,WebSearch", "--permission-mode", "acceptEdits"});
  }
}

std::string agents_json(const std::vector<Subagent>& subagents) {
  JsonMembers agents;
  for (const Subagent& agent : subagents) {
    agents.emplace_back(agent.name, json_object({{"description", json_string(agent.description)},
                                                 {"prompt", json_string(agent.prompt)}}));
  }
  return agents.empty() ? "" : json_object(agents);
}

}  // namespace

CommandLine claude_code_command(const Request& request) {
  CommandLine line(request);
  line.flag({"--print", "-p"})
      .option({"--output-format"}, "stream-json")
      .drop_option({"--input-format"})
      .flag({"--verbose"})
      .flag({"--include-partial-messages"})  // The only count of output tokens before the result.
      .option({"--model"}, request.model)
      .option({"--agents"}, agents_json(request.subagents))
      .set_unless_inherited("CLAUDE_CODE_MAX_RETRIES", "6")
      // A background command would keep it running for ten minutes after its result.
      .set_unless_inherited("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1")
      .set_unless_inherited("DISABLE_AUTOUPDATER", "1");
  grant_permissions(line);
  return line;
}

EngineInfo claude_code_info(uint32_t flags, Strings programs) {
  return {.flags = flags | RALPH_ENGINE_TOKENS | RALPH_ENGINE_SUBAGENTS,
          .programs = std::move(programs),
          .install_hint = "npm install -g @anthropic-ai/claude-code",
          .state_paths = {"~/.claude/", "~/.claude.json", "$CLAUDE_CONFIG_DIR/", "$XDG_CACHE_HOME/claude-cli-nodejs/"}};
}

}  // namespace ralph
