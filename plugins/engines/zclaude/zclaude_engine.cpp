#include "common/claude_code.hpp"
#include "common/stream_json_parser.hpp"

namespace ralph {
namespace {

constexpr const char* k_key_variable = "ZAI_API_KEY";
constexpr const char* k_login = "set ZAI_API_KEY, or `plugins.zclaude.api_key` in your own settings, to your z.ai key";

// Claude Code would send these to whichever service it is pointed at.
constexpr const char* k_anthropic_credentials[] = {"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN",
                                                   "ANTHROPIC_CUSTOM_HEADERS", "CLAUDE_CODE_OAUTH_TOKEN"};

bool is_users_wrapper(const std::string& program) { return program.substr(program.rfind('/') + 1) != "claude"; }

class ZclaudeEngine final : public CliEngine {
public:
  static PluginInfo plugin_info() {
    return {.name = "zclaude",
            .version = RALPH_VERSION,
            .description = "Claude Code with the models of z.ai",
            .settings = {{"api_key", "The z.ai key, instead of ZAI_API_KEY", true},
                         {"base_url", "The address of the service's Anthropic-style API", true}},
            .secrets = {k_key_variable}};
  }

  static EngineInfo engine_info() { return claude_code_info(0, {"zclaude", "claude"}); }

  explicit ZclaudeEngine(const Settings& settings)
      : m_key(settings.get("api_key", environment_variable(k_key_variable))),
        m_base_url(settings.get("base_url", "https://api.z.ai/api/anthropic")) {}

  Outcome run(const Request& request, Session& session) const override {
    if (m_key.empty() && !is_users_wrapper(request.program)) {
      return Outcome::needs_person("there is no z.ai key", k_login);
    }
    return CliEngine::run(request, session);
  }

  Command command(const Request& request) const override {
    CommandLine line = claude_code_command(request);
    for (const char* credential : k_anthropic_credentials) {
      line.unset(credential);
    }
    if (!m_key.empty()) {
      line.set(k_key_variable, m_key);
    }
    if (!is_users_wrapper(request.program)) {
      line.option({"--settings"}, claude_settings(request.model))
          .set("ANTHROPIC_BASE_URL", m_base_url)
          .set_unless_inherited("API_TIMEOUT_MS", "3000000")
          .set("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    }
    return line.command();
  }

  std::unique_ptr<Parser> parser(const Request& /*request*/) const override {
    return std::make_unique<StreamJsonParser>(StreamJsonDialect{.login = k_login, .claude_names_are_aliases = true});
  }

private:
  // Claude Code's settings files beat its environment, and only `--settings` beats them. That is on the command line
  // for all to see, so it holds a command that prints the key.
  std::string claude_settings(const std::string& model) const {
    JsonMembers variables{{"ANTHROPIC_BASE_URL", json_string(m_base_url)}};
    for (const char* credential : k_anthropic_credentials) {
      variables.emplace_back(credential, json_string(""));
    }
    for (const std::string provider : {"BEDROCK", "VERTEX", "FOUNDRY"}) {
      variables.emplace_back("CLAUDE_CODE_USE_" + provider, json_string(""));
    }
    if (model.starts_with("glm")) {
      for (const std::string tier : {"OPUS", "SONNET", "HAIKU"}) {
        variables.emplace_back("ANTHROPIC_DEFAULT_" + tier + "_MODEL", json_string(model));
      }
    }
    return json_object(
        {{"apiKeyHelper", json_string(std::string("printenv ") + k_key_variable)}, {"env", json_object(variables)}});
  }

  std::string m_key;
  std::string m_base_url;
};

}  // namespace
}  // namespace ralph

RALPH_EXPORT_PLUGIN(ralph::ZclaudeEngine);
