#include "replay.hpp"

namespace ralph::test {
namespace {

struct Ending {
  std::string name;
  int status;
  Kind kind;
  std::string_view message = k_recorded_answer;  // Part of it.
  std::string_view fix = {};                     // Part of it.

  std::string engine() const { return name.substr(0, name.find('/')); }
};

const Ending k_endings[] = {
    {"claude/success", 0, Kind::finished},
    {"claude/partial-messages", 0, Kind::finished},
    {"claude/subagent", 0, Kind::finished},
    {"claude/usage-warning", 0, Kind::finished},
    {"claude/401", 1, Kind::needs_person, "Invalid API key", "ANTHROPIC_API_KEY"},
    {"claude/no-auth", 1, Kind::needs_person, "Not logged in", "sign in"},
    {"claude/credit-low", 1, Kind::needs_person, "Credit balance", "add credit"},
    {"claude/unknown-model", 1, Kind::needs_person, "no-such-model", "--model"},
    {"claude/root-skip-permissions", 1, Kind::needs_person, "root/sudo", "arguments"},
    {"claude/429-retry-after-3600", 1, Kind::limited, "429"},
    {"claude/usage-limit", 1, Kind::limited, "hit your limit"},
    {"claude/529", 1, Kind::transient, "Overloaded"},
    {"claude/connection-refused", 1, Kind::transient, "Connection refused"},
    {"claude/context-overflow", 1, Kind::failed, "Prompt is too long"},
    {"claude/max-budget", 1, Kind::failed, "maximum budget"},
    {"claude/worktree-auto", 1, Kind::failed, "auto_mode_unchecked"},
    {"claude/sigint-in-tool", 0, Kind::failed, "stop_reason=tool_use"},
    {"claude/sigterm-in-tool", 143, Kind::failed, "status 143"},

    {"zclaude/glm-success", 0, Kind::finished},
    {"zclaude/glm-usage-limit", 1, Kind::limited, "Usage limit reached"},

    {"codex/success", 0, Kind::finished},
    {"codex/stream-cut-recovers", 0, Kind::finished},
    {"codex/401", 1, Kind::needs_person, "401", "codex login"},
    {"codex/no-auth", 1, Kind::needs_person, "CODEX_API_KEY", "codex login"},
    {"codex/quota", 1, Kind::needs_person, "Quota exceeded", "add credit"},
    {"codex/unknown-model", 1, Kind::needs_person, "no-such-model", "--model"},
    {"codex/legacy-full-auto", 2, Kind::needs_person, "unexpected argument", "arguments"},
    {"codex/429", 1, Kind::limited, "429"},
    {"codex/429-in-stream", 1, Kind::limited, "rate limit"},
    {"codex/usage-limit-weekly", 1, Kind::limited, "usage limit"},
    {"codex/500", 1, Kind::transient, "high demand"},
    {"codex/503-overloaded", 1, Kind::transient, "at capacity"},
    {"codex/529", 1, Kind::transient, "529"},
    {"codex/connection-refused-bounded", 1, Kind::transient, "Connection failed"},
    {"codex/context-overflow", 1, Kind::failed, "context window"},
    {"codex/sigterm-in-tool", 1, Kind::failed, "before it finished"},

    {"gemini/success", 0, Kind::finished},
    {"gemini/late-401", 145, Kind::needs_person, "Incorrect API key", "GEMINI_API_KEY"},
    {"gemini/no-auth", 41, Kind::needs_person, "Auth method", "GEMINI_API_KEY"},
    {"gemini/bare-yolo", 55, Kind::needs_person, "trusted directory", "settings"},
    {"gemini/http-429", 173, Kind::limited, "Rate limit"},
    {"gemini/http-429quota", 173, Kind::limited, "daily quota"},
    {"gemini/http-500", 244, Kind::transient, "Internal server error"},
    {"gemini/refused", 1, Kind::transient, "fetch failed"},
    {"gemini/stream-cut", 1, Kind::transient, "terminated"},
    {"gemini/empty-reply", 0, Kind::transient, "empty response"},
    {"gemini/http-400", 144, Kind::failed, "Invalid request"},
    {"gemini/max-turns", 53, Kind::failed, "max session turns"},
    {"gemini/sigterm", 143, Kind::failed, "status 143"},

    {"qwen/success", 0, Kind::finished},
    {"qwen/http-401", 1, Kind::needs_person, "401", "OPENAI_API_KEY"},
    {"qwen/v0.15.10-http-401", 0, Kind::needs_person, "401", "OPENAI_API_KEY"},
    {"qwen/no-auth", 1, Kind::needs_person, "No auth type", "OPENAI_API_KEY"},
    {"qwen/http-429quota", 143, Kind::needs_person, "quota", "add credit"},
    {"qwen/http-429", 143, Kind::limited, "429"},
    {"qwen/http-500", 1, Kind::transient, "500"},
    {"qwen/refused", 1, Kind::transient, "ECONNREFUSED"},
    {"qwen/stream-cut", 1, Kind::transient, "terminated"},
    {"qwen/empty-reply", 1, Kind::transient, "empty response"},
    {"qwen/max-turns", 53, Kind::failed, "max session turns"},

    {"opencode/success", 0, Kind::finished},
    {"opencode/http-401", 1, Kind::needs_person, "Incorrect API key", "opencode auth login"},
    {"opencode/http-429quota", 1, Kind::needs_person, "quota", "add credit"},
    {"opencode/bad-model", 1, Kind::needs_person, "Unexpected server error", "opencode models"},
    {"opencode/http-429", 1, Kind::limited, "Rate limit"},
    {"opencode/http-500", 1, Kind::transient, "Internal server error"},
    {"opencode/refused", 1, Kind::transient, "ECONNREFUSED"},
    {"opencode/stream-cut", 1, Kind::transient, "Connection reset"},
    {"opencode/no-permission", 0, Kind::failed, "before it finished"},

    {"copilot/success", 0, Kind::finished},
    {"copilot/late-401", 1, Kind::needs_person, "401", "copilot login"},
    {"copilot/no-auth", 1, Kind::needs_person, "model provider", "copilot login"},
    {"copilot/http-429quota", 1, Kind::needs_person, "quota", "add credit"},
    {"copilot/http-429", 1, Kind::limited, "429"},
    {"copilot/http-500", 1, Kind::transient, "500"},
    {"copilot/refused", 1, Kind::transient, "Could not connect"},
    {"copilot/stream-cut", 1, Kind::transient, "unexpected EOF"},
    {"copilot/empty-reply", 1, Kind::transient, "No response"},
    {"copilot/sigterm-native", 0, Kind::failed, "before it finished"},

    {"amp/no-auth", 1, Kind::needs_person, "Login failed", "AMP_API_KEY"},
    {"amp/unknown-flag", 1, Kind::needs_person, "--no-such-flag", "arguments"},
    {"amp/server-down", 1, Kind::transient, "Couldn't connect"},
};

TEST(Recordings, EachEndingHasItsOutcome) {
  for (const Ending& ending : k_endings) {
    SCOPED_TRACE(ending.name);
    const Replay replay(ending.engine(), recording(ending.name, ending.status));
    EXPECT_EQ(replay.outcome.kind, ending.kind) << replay.outcome.message;
    EXPECT_THAT(replay.outcome.message, testing::HasSubstr(ending.message));
    EXPECT_THAT(replay.outcome.fix, testing::HasSubstr(ending.fix));
    EXPECT_TRUE(replay.session.processes.front().ended);
  }
}

TEST(Recordings, AnAgentThatIsEndedAfterItsFinalEventHasFinished) {
  for (const Ending& ending : k_endings) {
    if (ending.kind == Kind::finished) {
      SCOPED_TRACE(ending.name);
      const Replay replay(ending.engine(), recording(ending.name, 143));
      EXPECT_EQ(replay.outcome.kind, Kind::finished);
      EXPECT_EQ(replay.outcome.message, k_recorded_answer);
      EXPECT_THAT(replay.session.conclusions, testing::Contains(true));
    }
  }
}

TEST(Recordings, NoTruncationPassesForAFinishedRun) {
  for (const Ending& ending : k_endings) {
    const FakeProcess whole = recording(ending.name, ending.status);
    // The one recording with two results is complete after the first.
    const size_t end = ending.name == "claude/subagent" ? whole.output.find(R"("type":"result")") : whole.output.size();
    for (size_t length = 0; length + 1 < end; ++length) {
      const Replay replay(ending.engine(), {whole.output.substr(0, length), whole.errors, whole.status});
      ASSERT_NE(replay.outcome.kind, Kind::finished) << ending.name << " cut to " << length;
      ASSERT_NE(replay.outcome.message, "") << ending.name << " cut to " << length;
    }
  }
}

TEST(Recordings, NoiseBetweenEventsChangesNothing) {
  const std::string noise = "plain text\n\n[1]\n{\n{}\n{\"type\":7}\n{\"type\":\"new\",\"data\":null}\n\xff\n";
  for (const Ending& ending : k_endings) {
    SCOPED_TRACE(ending.name);
    FakeProcess process = recording(ending.name, ending.status);
    const Replay clean(ending.engine(), process);
    for (size_t end = 0; (end = process.output.find('\n', end)) != std::string::npos; end += noise.size()) {
      process.output.insert(++end, noise);
    }
    const Replay noisy(ending.engine(), process);
    EXPECT_EQ(noisy.outcome.message, clean.outcome.message);
    EXPECT_EQ(noisy.session.tools, clean.session.tools);
    EXPECT_EQ(noisy.session.totals(), clean.session.totals());
  }
}

}  // namespace
}  // namespace ralph::test
