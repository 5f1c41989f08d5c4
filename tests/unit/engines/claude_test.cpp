#include <unistd.h>

#include "common/json.hpp"
#include "replay.hpp"

namespace ralph::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;

TEST(Claude, ReportsTextToolsAndItsOwnCost) {
  const Replay replay("claude", recording("claude/success"));
  EXPECT_THAT(replay.session.texts, ElementsAre("I will create the file.", k_recorded_answer));
  EXPECT_THAT(replay.session.tools,
              ElementsAre(ToolCall{ToolKind::edit, "Write", "/repo/hello.txt"},
                          ToolCall{ToolKind::run, "Bash", "git add -A && git commit -m 'Add hello'"}));
  EXPECT_THAT(replay.session.totals(), ElementsAre(Usage{"claude-opus-5-6", 600, 6000, 1200, 60, 0.0108}));
}

TEST(Claude, CountsEachRequestOnceBeforeTheResult) {
  FakeProcess process = recording("claude/partial-messages", 143);
  process.output.resize(process.output.find(R"("modelUsage")"));
  const Replay replay("claude", process);
  EXPECT_THAT(replay.session.usage_reports.front(), ElementsAre(Usage{"claude-opus-5-6", 100, 1000, 200, 1}));
  EXPECT_THAT(replay.session.totals(), ElementsAre(Usage{"claude-opus-5-6", 600, 6000, 1200, 60}));
}

TEST(Claude, DoesNotAddUpTwoResults) {
  const Replay replay("claude", recording("claude/subagent"));
  ASSERT_EQ(replay.session.totals().size(), 2U);
  EXPECT_EQ(replay.session.totals()[0].input, 500U);
  EXPECT_EQ(replay.session.totals()[1].model, "claude-haiku-5-5");
  EXPECT_EQ(replay.session.totals()[1].input, 300U);
  EXPECT_EQ(replay.session.tools.front().kind, ToolKind::delegate);
}

TEST(Claude, ATurnAfterTheResultWithdrawsIt) {
  const Replay replay("claude", {R"({"type":"result","result":"early"})"
                                 "\n"
                                 R"({"type":"system","subtype":"init"})"});
  EXPECT_THAT(replay.session.conclusions, ElementsAre(true, false));
  EXPECT_EQ(replay.outcome.kind, Kind::failed);
}

TEST(Claude, ABudgetStopIsStillCharged) {
  EXPECT_THAT(Replay("claude", recording("claude/max-budget", 1)).session.totals(),
              ElementsAre(Usage{"claude-opus-5-6", 100, 1000, 200, 10, 0.0018}));
}

TEST(Claude, ACostThatItMadeUpIsNotReported) {
  EXPECT_THAT(Replay("claude", recording("zclaude/glm-success")).session.totals(),
              ElementsAre(Usage{"glm-5.3", 600, 6000, 1200, 60}));
}

TEST(Claude, ASubscriptionLimitSaysWhenItLifts) {
  EXPECT_EQ(Replay("claude", recording("claude/usage-limit", 1)).outcome.resets_at, 1798905600);
}

TEST(Claude, ALoneResultIsEnough) {
  const Replay replay("claude", {R"({"type":"result","result":"ok","total_cost_usd":0.5,"usage":{"input_tokens":9}})"});
  EXPECT_EQ(replay.outcome.message, "ok");
  EXPECT_THAT(replay.session.totals(), ElementsAre(Usage{"", 9, 0, 0, 0, 0.5}));

  const Outcome refused = Replay("claude", {R"({"type":"result","is_error":true,"api_error_status":401})"}).outcome;
  EXPECT_EQ(refused.kind, Kind::needs_person);
  EXPECT_THAT(refused.message, HasSubstr("401"));
}

TEST(Claude, WhatTheModelSaysIsNeverAnError) {
  const std::string talk = R"("result":"usage limit reached, API Error: 429, overloaded"})";
  EXPECT_EQ(Replay("claude", {R"({"type":"result","is_error":false,)" + talk}).outcome.kind, Kind::finished);
  EXPECT_EQ(Replay("claude", {R"({"type":"result","subtype":"error_max_turns",)" + talk}).outcome.kind, Kind::failed);
}

TEST(Claude, ASubagentsWordsAreNotTheLastMessage) {
  const Replay replay("claude", {R"({"type":"assistant","message":{"content":[{"type":"text","text":"mine"}]}}
{"type":"assistant","parent_tool_use_id":"t","message":{"content":[{"type":"text","text":"RALPH: DONE"}]}}
{"type":"result"})"});
  EXPECT_EQ(replay.outcome.message, "mine");
}

TEST(Claude, ReadsAResultWithBadCharacters) {
  const Replay replay("claude", {"{\"type\":\"result\",\"result\":\"a\xff \\ud83d\\nRALPH: DONE\"}"});
  EXPECT_EQ(replay.outcome.message, "a\uFFFD \uFFFD\nRALPH: DONE");
}

TEST(Claude, PassesThePromptModelBudgetAndSubagents) {
  Request request = request_for("claude", {"--model=haiku", "--add-dir", "/data"});
  request.model = "opus";
  request.budget_usd = 1.25;
  request.subagents = {{"explorer", "Looks \"around\"", "Look.\nReport."}};
  const Command command = command_of("claude", request);
  EXPECT_EQ(command.input, request.prompt);
  EXPECT_EQ(value_of(command, "--model"), "opus");
  EXPECT_EQ(value_of(command, "--max-budget-usd"), "1.250000");
  EXPECT_EQ(value_of(command, "--add-dir"), "/data");
  EXPECT_EQ(value_of(command, "--agents"),
            R"({"explorer":{"description":"Looks \"around\"","prompt":"Look.\nReport."}})");
  EXPECT_THAT(command.argv, Not(Contains("--model=haiku")));
}

TEST(Claude, AsksForTheBypassOnlyWhereItIsAllowed) {
  const Request request = request_for("claude", {"--dangerously-skip-permissions", "-p", "--output-format", "text"});
  const std::string start = "--print --output-format stream-json --verbose --include-partial-messages ";
  const std::string bypass = "--dangerously-skip-permissions";
  const std::string listed = "--allowedTools Bash,Read,Edit,Write,WebFetch,WebSearch --permission-mode acceptEdits";
  const ScopedVariable no_container("IS_SANDBOX", "");
  EXPECT_EQ(arguments_of("claude", request), start + (geteuid() == 0 ? listed : bypass));
  const ScopedVariable container("IS_SANDBOX", "1");
  EXPECT_EQ(arguments_of("claude", request), start + bypass);
  EXPECT_EQ(arguments_of("claude", request_for("claude", {"--permission-mode", "auto"})),
            start + "--permission-mode auto");
}

TEST(Zclaude, KeepsItsKeyOutOfTheArgumentsAndAnthropicsFromTheService) {
  const ScopedVariable key("ZAI_API_KEY", "the-key");
  Request request = request_for("claude", {"--settings", "mine.json"});
  request.model = "glm-5.3";
  request.budget_usd = 1;
  const Command command = command_of("zclaude", request);
  EXPECT_THAT(command.argv, Each(Not(HasSubstr("the-key"))));
  EXPECT_THAT(command.argv, AllOf(Not(Contains("mine.json")), Not(Contains("--max-budget-usd"))));
  EXPECT_THAT(command.environment, IsSupersetOf({"ZAI_API_KEY=the-key", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN",
                                                 "CLAUDE_CODE_OAUTH_TOKEN"}));
  JsonReader reader;
  const Json variables = reader.read(value_of(command, "--settings"))["env"];
  EXPECT_EQ(variables["ANTHROPIC_BASE_URL"].text(), "https://api.z.ai/api/anthropic");
  EXPECT_EQ(variables["ANTHROPIC_API_KEY"].dump(), R"("")");
  EXPECT_EQ(variables["ANTHROPIC_DEFAULT_HAIKU_MODEL"].text(), "glm-5.3");
}

TEST(Zclaude, StartsNothingWithoutAKey) {
  const ScopedVariable key("ZAI_API_KEY", "");
  FakeSession session;
  EXPECT_THAT(run_engine("zclaude", request_for("claude"), session).fix, HasSubstr("ZAI_API_KEY"));
  EXPECT_THAT(session.commands, IsEmpty());
  EXPECT_THAT(command_of("zclaude", request_for("claude"), {{{"api_key", "set"}}}).environment,
              Contains("ZAI_API_KEY=set"));
}

TEST(Zclaude, LeavesTheSetUpToTheUsersWrapper) {
  const Command command = command_of("zclaude", request_for("zclaude"));
  EXPECT_THAT(command.argv, Not(Contains("--settings")));
  EXPECT_THAT(command.environment, Contains("ANTHROPIC_API_KEY"));
}

TEST(Zclaude, IsNotPricedAsClaude) {
  EXPECT_THAT(Replay("zclaude", recording("claude/success")).session.totals(),
              ElementsAre(Usage{"", 600, 6000, 1200, 60}));
}

}  // namespace
}  // namespace ralph::test
