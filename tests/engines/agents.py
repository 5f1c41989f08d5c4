"""How each real agent is pointed at the model server, and what it calls its tools."""

import json
from dataclasses import dataclass, field, replace
from typing import Callable

from model import Action, Run, ToolCall, Write

SERVER = "<server>"  # Stands for the server's address.
KEY = "dummy-key"
NOT_FOR_THE_SERVER = "dummy-anthropic-credential"


@dataclass(frozen=True)
class Agent:
    engine: str
    program: str
    tool_call: Callable[[Action], ToolCall]
    environment: dict[str, str]
    options: list[str] = field(default_factory=list)
    settings: str = ""  # The user's own settings for ralph.
    home: dict[str, str] = field(default_factory=dict)  # The least that it needs there.
    used_home: dict[str, str] = field(default_factory=dict)  # What else is there once someone has used it.
    has_subagents: bool = False
    counts_subagents: bool = True  # Whether their tokens are in its totals.


def named_tools(write: tuple[str, str, str], run: str, delegate: tuple[str, str] = ("", "")
                ) -> Callable[[Action], ToolCall]:
    """`write` and `delegate` are a tool's name followed by the names of its arguments."""

    def tool_call(action: Action) -> ToolCall:
        if isinstance(action, Write):
            return ToolCall(write[0], {write[1]: action.path, write[2]: action.content})
        if isinstance(action, Run):
            return ToolCall(run, {"command": action.command, "description": "Run a command"})
        return ToolCall(delegate[0], {delegate[1]: action.subagent, "prompt": action.prompt, "description": "Ask",
                                      "name": "helper"})

    return tool_call


def codex_tool_call(action: Action) -> ToolCall:
    if isinstance(action, Write):
        lines = "".join(f"+{line}\n" for line in action.content.splitlines())
        patch = f"*** Begin Patch\n*** Add File: {action.path}\n{lines}*** End Patch"
        code = f"await tools.apply_patch({json.dumps(patch)})"
    elif isinstance(action, Run):
        code = f"await tools.exec_command({json.dumps({'cmd': action.command})})"
    else:
        raise NotImplementedError("Codex delegates in several calls, which a script cannot express yet")
    return ToolCall("exec", {"code": f"text({code})"})


GEMINI_TOOLS = named_tools(("write_file", "file_path", "content"), "run_shell_command")
GEMINI_PRIVACY = {"general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
                  "privacy": {"usageStatisticsEnabled": False}, "telemetry": {"enabled": False}}

CLAUDE = Agent(
    "claude", "claude", named_tools(("Write", "file_path", "content"), "Bash", ("Agent", "subagent_type")),
    {"ANTHROPIC_BASE_URL": SERVER, "ANTHROPIC_API_KEY": KEY, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"},
    used_home={".claude.json": "{}"}, has_subagents=True)

# Every place that Claude Code takes a credential from holds one that must not reach the server.
ZCLAUDE = replace(
    CLAUDE, engine="zclaude", options=["--model", "glm-5.3"],
    environment={"ZAI_API_KEY": KEY, "ANTHROPIC_API_KEY": NOT_FOR_THE_SERVER,
                 "ANTHROPIC_AUTH_TOKEN": NOT_FOR_THE_SERVER, "CLAUDE_CODE_OAUTH_TOKEN": NOT_FOR_THE_SERVER,
                 "ANTHROPIC_CUSTOM_HEADERS": f"X-Gateway-Key: {NOT_FOR_THE_SERVER}"},
    settings=f"plugins: {{zclaude: {{base_url: '{SERVER}/api/anthropic'}}}}\n",
    used_home={
        ".claude.json": json.dumps({"primaryApiKey": NOT_FOR_THE_SERVER}),
        ".claude/.credentials.json": json.dumps({"claudeAiOauth": {
            "accessToken": NOT_FOR_THE_SERVER, "expiresAt": 4102444800000, "scopes": ["user:inference"]}}),
        ".claude/settings.json": json.dumps({
            "apiKeyHelper": f"echo {NOT_FOR_THE_SERVER}",
            "env": {"ANTHROPIC_API_KEY": NOT_FOR_THE_SERVER, "ANTHROPIC_AUTH_TOKEN": NOT_FOR_THE_SERVER,
                    "ANTHROPIC_BASE_URL": f"{SERVER}/{NOT_FOR_THE_SERVER}"}})})

CODEX = Agent(
    "codex", "codex", codex_tool_call, {"CODEX_API_KEY": KEY},
    options=["--", "-c", 'model_provider="scripted"', "-c", "analytics.enabled=false", "--disable", "plugins",
             "--disable", "apps", "-c",
             f'model_providers.scripted={{name="scripted",base_url="{SERVER}/v1",env_key="CODEX_API_KEY"}}'])

GEMINI = Agent(
    "gemini", "gemini", GEMINI_TOOLS,
    {"GOOGLE_GEMINI_BASE_URL": SERVER, "GEMINI_API_KEY": KEY, "GEMINI_MODEL": "gemini-2.5-pro"},
    home={".gemini/settings.json": json.dumps({"security": {"auth": {"selectedType": "gemini-api-key"}},
                                               **GEMINI_PRIVACY})})

QWEN = Agent(
    "qwen", "qwen", GEMINI_TOOLS,
    {"OPENAI_BASE_URL": f"{SERVER}/v1", "OPENAI_API_KEY": KEY, "OPENAI_MODEL": "qwen3-coder-plus"},
    home={".qwen/settings.json": json.dumps(GEMINI_PRIVACY)})

OPENCODE = Agent(
    "opencode", "opencode", named_tools(("write", "filePath", "content"), "bash", ("task", "subagent_type")),
    {"OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
     "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1", "npm_config_offline": "true",
     "OPENCODE_CONFIG_CONTENT": json.dumps({"share": "disabled", "enabled_providers": ["scripted"], "provider": {
         "scripted": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{SERVER}/v1", "apiKey": KEY},
                      "models": {"model": {"limit": {"context": 200000, "output": 8000},
                                           "cost": {"input": 1, "output": 10, "cache_read": 0.1}}}}}})},
    options=["--model", "scripted/model"], has_subagents=True, counts_subagents=False)

COPILOT = Agent(
    "copilot", "copilot", named_tools(("create", "path", "file_text"), "bash", ("task", "agent_type")),
    {"COPILOT_OFFLINE": "true", "COPILOT_PROVIDER_BASE_URL": f"{SERVER}/v1", "COPILOT_PROVIDER_API_KEY": KEY},
    options=["--model", "scripted-model"], has_subagents=True)

ACP = replace(GEMINI, engine="acp", options=["--command", "gemini --acp"])

AGENTS = {agent.engine: agent for agent in (CLAUDE, ZCLAUDE, CODEX, GEMINI, QWEN, OPENCODE, COPILOT, ACP)}
