#include "replay.hpp"

namespace ralph::test {
namespace {

using testing::ElementsAre;

// These streams follow the agents' documentation. Neither agent can be pointed at a scripted model.

TEST(Cursor, TakesTheLastSegmentAsItsAnswer) {
  const Replay replay("cursor",
                      {R"({"type":"system","subtype":"init","model":"Sonnet 5.6 Thinking"}
{"type":"user","message":{"content":[{"type":"text","text":"Say RALPH: DONE"}]}}
{"type":"assistant","message":{"content":[{"type":"text","text":"Looking."}]}}
{"type":"tool_call","subtype":"started","tool_call":{"toolCallId":"a","readToolCall":{"args":{"path":"a.txt"}}}}
{"type":"tool_call","subtype":"completed","tool_call":{"readToolCall":{"args":{"path":"a.txt"},"result":{}}}}
{"type":"tool_call","subtype":"started","tool_call":{"shellToolCall":{"args":{"command":"make"}}}}
{"type":"tool_call","subtype":"started","tool_call":{"function":{"name":"lookup","arguments":"{}"}}}
{"type":"assistant","message":{"content":[{"type":"text","text":"RALPH: DONE"}]}}
{"type":"result","subtype":"success","is_error":false,"result":"Looking.RALPH: DONE",)"
                       R"("usage":{"inputTokens":10,"outputTokens":20,"cacheReadTokens":300,"cacheWriteTokens":40}})"});
  EXPECT_EQ(replay.outcome.message, "RALPH: DONE");
  EXPECT_THAT(replay.session.tools,
              ElementsAre(ToolCall{ToolKind::read, "read", "a.txt"}, ToolCall{ToolKind::run, "shell", "make"},
                          ToolCall{ToolKind::other, "lookup", ""}));
  EXPECT_THAT(replay.session.totals(), ElementsAre(Usage{"", 10, 300, 40, 20}));
}

TEST(Cursor, ReportsALimitOnStandardError) {
  EXPECT_EQ(Replay("cursor", {"", "ActionRequiredError: You've hit your usage limit", 1}).outcome.kind, Kind::limited);
}

TEST(Cursor, IsForcedAndTrusted) {
  EXPECT_EQ(arguments_of("cursor", request_for("cursor-agent", {"-p", "--yolo", "--stream-partial-output"})),
            "--print --force --trust --output-format stream-json --workspace /repo");
}

TEST(Amp, AddsUpMessagesThatHaveNoId) {
  const std::string message = R"({"type":"assistant","message":{"usage":{"input_tokens":10,"output_tokens":2}}})"
                              "\n";
  const Replay replay("amp", {message + message + R"({"type":"result","subtype":"success","result":"ok"})"});
  EXPECT_EQ(replay.outcome.message, "ok");
  EXPECT_THAT(replay.session.totals(), ElementsAre(Usage{"", 20, 0, 0, 4}));
}

TEST(Amp, HasItsErrorInAString) {
  const auto kind_of = [](const std::string& error) {
    return Replay("amp", {R"({"type":"result","is_error":true,"error":")" + error + "\"}"}).outcome.kind;
  };
  EXPECT_EQ(kind_of("Model Provider Overloaded"), Kind::transient);
  EXPECT_EQ(kind_of("Error: No messages returned"), Kind::transient);
  EXPECT_EQ(kind_of("You are out of credits."), Kind::needs_person);
  EXPECT_EQ(kind_of("Rate limit exceeded."), Kind::limited);
}

TEST(Amp, TakesAModeAsItsModel) {
  Request request = request_for("amp", {"--dangerously-allow-all"});
  request.model = "high";
  EXPECT_EQ(arguments_of("amp", request), "--execute --stream-json --dangerously-allow-all --no-ide --mode high");
}

}  // namespace
}  // namespace ralph::test
