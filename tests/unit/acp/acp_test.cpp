#include <gmock/gmock.h>

#include <fstream>

#include "../../support/fake_session.hpp"
#include "acp/acp_engine.hpp"
#include "common/json.hpp"

namespace ralph::acp {
namespace {

using Kind = Outcome::Kind;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// One direction of a recording.
std::string side_of(const std::string& recording, char direction) {
  std::ifstream wire(RALPH_SOURCE_DIR "/tests/unit/acp/recordings/" + recording + ".wire");
  std::string lines;
  for (std::string line; std::getline(wire, line);) {
    lines += line[0] == direction ? line.substr(2) + "\n" : "";
  }
  return lines;
}

// One JSON object with the given members.
std::string line(const std::string& members) { return "{" + members + "}\n"; }

std::string update(const std::string& members, const std::string& session = "s") {
  return line(R"("method":"session/update","params":{"sessionId":")" + session + R"(","update":{)" + members + "}}");
}

std::string chunk(const std::string& text, const std::string& more = "") {
  return update(R"("sessionUpdate":"agent_message_chunk","content":{"text":)" + json_string(text) + "}" + more);
}

std::string opening(const std::string& agent = "other", const std::string& more = "") {
  return line(R"("id":1,"result":{"protocolVersion":1,"agentInfo":{"name":")" + agent + "\"}}")
         + line(R"("id":2,"result":{"sessionId":"s")" + more + "}");
}

std::string end_turn(const std::string& more = "") {
  return line(R"("id":3,"result":{"stopReason":"end_turn")" + more + "}");
}

struct Replay {
  explicit Replay(test::FakeProcess agent, const std::string& model = "") {
    session.processes.push_back(std::move(agent));
    outcome = AcpEngine(Settings{{{"command", "agent --acp 'two words'"}}})
                  .run({.prompt = "Create hello.txt containing \"hello\".\n",
                        .folder = "/repo",
                        .model = model,
                        .arguments = {"-x"}},
                       session);
  }

  const std::string& written() const { return session.processes.front().written; }

  test::FakeSession session;
  Outcome outcome;
};

class AcpAgent : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Recorded, AcpAgent, testing::Values("gemini", "qwen", "opencode", "copilot"),
                         [](const auto& agent) { return agent.param; });

TEST_P(AcpAgent, YieldsWholeMessagesAndEachToolCallOnce) {
  const Replay replay({side_of(GetParam() + "-allow", '<')});
  EXPECT_EQ(replay.outcome.kind, Kind::finished);
  EXPECT_EQ(replay.outcome.message, "Done. <promise>COMPLETE</promise>");
  EXPECT_EQ(replay.session.texts.at(0), "I will write the file.");
  EXPECT_THAT(replay.session.tools,
              ElementsAre(test::ToolCall{ToolKind::edit, "edit", "/repo/hello.txt"},
                          test::ToolCall{ToolKind::run, "execute", "cat hello.txt && echo ran > shell.txt"}));
  EXPECT_TRUE(replay.session.processes.front().ended);
}

TEST_P(AcpAgent, IsToldWhatTheRealAgentAccepted) {
  const std::string recorded = side_of(GetParam() + "-allow", '>');
  const std::string written = Replay({side_of(GetParam() + "-allow", '<')}).written();
  // The client's name, on the first line, is the only difference.
  EXPECT_EQ(written.substr(0, written.find("clientInfo")), recorded.substr(0, recorded.find("clientInfo")));
  EXPECT_EQ(written.substr(written.find('\n')), recorded.substr(recorded.find('\n')));
}

TEST_P(AcpAgent, ARefusedKeyNeedsAPerson) {
  const Outcome outcome = Replay({side_of(GetParam() + "-401", '<')}).outcome;
  EXPECT_EQ(outcome.kind, Kind::needs_person);
  EXPECT_THAT(outcome.message, testing::ContainsRegex("Incorrect API key|Authentication failed"));
  EXPECT_THAT(outcome.fix, HasSubstr("sign in"));
}

TEST_P(AcpAgent, NoTruncationBeforeTheResultCountsAsFinished) {
  for (const char* ending : {"-allow", "-401"}) {
    const std::string output = side_of(GetParam() + ending, '<');
    const size_t result = output.find(R"("id":3,)");
    ASSERT_NE(result, std::string::npos);
    for (size_t length = 0; length < output.find('\n', result); ++length) {
      ASSERT_EQ(Replay({.output = output.substr(0, length), .status = 137}).outcome.kind, Kind::failed) << length;
    }
  }
}

TEST(AcpUsage, EachConventionGivesWhatTheModelSent) {
  const auto totals = [](const std::string& agent) {
    return Replay({side_of(agent + "-allow", '<')}).session.totals();
  };
  EXPECT_THAT(totals("gemini"), ElementsAre(Usage{"gemini-2.5-pro", 3600, 2400, 0, 90}));
  EXPECT_THAT(totals("qwen"), ElementsAre(Usage{"mock-model", 3600, 2400, 0, 90}));
  EXPECT_THAT(totals("copilot"), ElementsAre(Usage{"", 3600, 2400, 0, 90}));
  EXPECT_THAT(totals("opencode"), ElementsAre(Usage{.model = "mock/mock-model", .cost_usd = 0.00474}));
}

TEST(AcpUsage, ACostOfZeroIsNoFigure) {
  EXPECT_THAT(Replay({side_of("opencode-401", '<')}).session.totals(), IsEmpty());
}

TEST(AcpUsage, CountsThatAddUpToTheTotalDoNotOverlap) {
  const Replay replay({opening()
                       + end_turn(R"(,"usage":{"inputTokens":100,"cachedReadTokens":20,"cachedWriteTokens":3,)"
                                  R"("outputTokens":40,"thoughtTokens":5,"totalTokens":168})")});
  EXPECT_THAT(replay.session.totals(), ElementsAre(Usage{"", 100, 20, 3, 45}));
}

TEST(AcpUsage, IsSplitBetweenARouterAndTheModelThatItChose) {
  const Replay replay(
      {opening("gemini-cli")
       + end_turn(R"(,"usage":{"inputTokens":1100,"cachedReadTokens":400,"outputTokens":55,"thoughtTokens":7,)"
                  R"("totalTokens":1155},"_meta":{"quota":{"model_usage":[)"
                  R"({"model":"router","token_count":{"input_tokens":100,"output_tokens":5}},)"
                  R"({"model":"worker","token_count":{"input_tokens":1000,"output_tokens":50}}]}})")});
  EXPECT_THAT(replay.session.totals(), ElementsAre(Usage{"worker", 600, 400, 0, 57}, Usage{"router", 100, 0, 0, 5}));
}

TEST(Acp, StartsTheUsersCommandAsAConversation) {
  const Command command = Replay({}).session.commands.at(0);
  EXPECT_THAT(command.argv, ElementsAre("agent", "--acp", "two words", "-x"));
  EXPECT_TRUE(command.conversation);
  EXPECT_THAT([] { AcpEngine(Settings{}).plugin_info(); }, testing::ThrowsMessage<Error>(HasSubstr("--command")));
}

// The host tries each engine in a dry run first, and gives up on one that needs a person there.
TEST(Acp, AFailureToStartIsLeftToTheHost) {
  test::FakeSession dry_run;
  EXPECT_THROW(AcpEngine(Settings{{{"command", "agent"}}}).run({}, dry_run), Error);
}

TEST(Acp, AProgramThatIsNoAgentNeedsAPerson) {
  EXPECT_THAT(Replay({.output = "usage: agent FILE\n", .status = 2}).outcome.fix, HasSubstr("Agent Client Protocol"));
  EXPECT_THAT(Replay({line(R"("id":1,"result":{"protocolVersion":2})")}).outcome.message, HasSubstr("version 2"));
}

TEST(Acp, ACrashIsAFailureThatQuotesStandardError) {
  const Outcome outcome = Replay({opening() + chunk("RALPH: DONE"), "out of heap\n", 1}).outcome;
  EXPECT_EQ(outcome.kind, Kind::failed);
  EXPECT_THAT(outcome.message, HasSubstr("out of heap"));
}

TEST(Acp, OnlyTheEndOfATurnIsFinished) {
  for (const std::string reason : {"max_tokens", "max_turn_requests", "refusal", "cancelled"}) {
    const Outcome outcome =
        Replay({opening() + chunk("RALPH: DONE") + line(R"("id":3,"result":{"stopReason":")" + reason + "\"}")})
            .outcome;
    EXPECT_EQ(outcome.kind, Kind::failed);
    EXPECT_THAT(outcome.message, HasSubstr(reason));
  }
}

TEST(Acp, ErrorsAreClassified) {
  const auto kind = [](const std::string& error) {
    return Replay({opening() + line(R"("id":3,"error":)" + error)}).outcome.kind;
  };
  EXPECT_EQ(kind(R"({"code":429,"message":"Later."})"), Kind::limited);
  EXPECT_EQ(kind(R"({"code":-32603,"message":"Internal error","data":{"details":"503 Later."}})"), Kind::transient);
  EXPECT_EQ(kind(R"({"code":-32000,"message":"No."})"), Kind::needs_person);
  EXPECT_EQ(kind(R"({"code":-32603,"message":"Internal error"})"), Kind::failed);
}

TEST(Acp, CopilotsLastErrorTellsALimitFromAnOutage) {
  const auto kind = [](const std::string& status) {
    const std::string error = "Error: Failed to get response from the AI model; retried 5 times Last error: " + status;
    return Replay({opening("Copilot") + chunk("Info: Retrying...") + chunk(error) + end_turn()}).outcome.kind;
  };
  EXPECT_EQ(kind("429"), Kind::limited);
  EXPECT_EQ(kind("500"), Kind::transient);
}

TEST(Acp, WhatTheModelSaysIsNeverAnError) {
  const std::string said = chunk("Error: Authentication failed (HTTP 401) is now handled.");
  EXPECT_EQ(Replay({opening() + said + end_turn()}).outcome.kind, Kind::finished);
  EXPECT_EQ(Replay({opening("Copilot") + said + end_turn(R"(,"usage":{"outputTokens":9})")}).outcome.kind,
            Kind::finished);
}

TEST(Acp, TheLastMessageIsOnlyWhatTheAgentItselfSaidLast) {
  const std::string others =
      update(R"("sessionUpdate":"user_message_chunk","content":{"text":"prompt"})")
      + update(R"("sessionUpdate":"agent_thought_chunk","content":{"text":"thought"})")
      + update(R"("sessionUpdate":"agent_message_chunk","content":{"text":"subagent"})", "another") + "not JSON\n";
  const std::string output = opening("Copilot") + chunk("First.", R"(,"messageId":"a")") + chunk("Info: a file")
                             + chunk("RALPH: ", R"(,"messageId":"b")") + others + chunk("DONE")
                             + update(R"("sessionUpdate":"tool_call","toolCallId":"t","title":"Update the plan")");
  const Replay replay({output + end_turn()});
  EXPECT_EQ(replay.outcome.message, "RALPH: DONE");
  EXPECT_THAT(replay.session.tools, ElementsAre(test::ToolCall{ToolKind::other, "other", "Update the plan"}));
}

TEST(Acp, EveryRequestOfTheAgentIsAnswered) {
  const std::string asks = R"("method":"session/request_permission","params":{"options":[)";
  const std::string cut_short = R"({"id":7,)" + asks + std::string(RALPH_MAX_LINE_LENGTH, ' ') + "\n";
  const Replay replay({opening() + line(R"("id":"a",)" + asks + R"({"optionId":"yes","kind":"allow_always"}]})")
                       + line(R"("id":3,)" + asks + R"({"optionId":"allow","kind":"reject_once"}]})") + cut_short
                       + end_turn()});
  EXPECT_THAT(replay.written(), HasSubstr(R"("id":"a","result":{"outcome":{"outcome":"selected","optionId":"yes"}})"));
  EXPECT_THAT(replay.written(), HasSubstr(R"("id":3,"result":{"outcome":{"outcome":"cancelled"}})"));
  EXPECT_THAT(replay.written(), HasSubstr(R"("id":7,"result":{"outcome":{"outcome":"cancelled"}})"));
  EXPECT_EQ(replay.outcome.kind, Kind::finished);
}

const std::string k_model_option =
    R"(,"configOptions":[{"id":"m","category":"model","currentValue":"p/small","options":[)"
    R"({"group":"p","options":[{"value":"p/small","name":"Small"},{"value":"p/large","name":"Large"}]}]}])";

TEST(AcpModel, IsChosenByItsOptionAndThenPriced) {
  const Replay replay(
      {opening("other", k_model_option) + line(R"("id":4,"result":{})") + end_turn(R"(,"usage":{"outputTokens":9})")},
      "Large");
  EXPECT_THAT(replay.written(),
              HasSubstr(R"("session/set_config_option","params":{"sessionId":"s","configId":"m","value":"p/large"})"));
  EXPECT_THAT(replay.session.totals(), ElementsAre(Usage{.model = "p/large", .output = 9}));
}

TEST(AcpModel, IsLeftAloneIfItIsCurrent) {
  EXPECT_EQ(Replay({opening("other", k_model_option) + end_turn()}, "p/small").outcome.kind, Kind::finished);
}

TEST(AcpModel, IsChosenInTheOlderWayWithoutAnOption) {
  const Replay replay({opening() + line(R"("id":4,"result":null)") + end_turn()}, "large");
  EXPECT_THAT(replay.written(), HasSubstr(R"("session/set_model","params":{"sessionId":"s","modelId":"large"})"));
  EXPECT_EQ(replay.outcome.kind, Kind::finished);
}

TEST(AcpModel, IsNeverSilentlyReplaced) {
  const Replay replay({opening("other", k_model_option) + line(R"("id":4,"error":{"code":-32602,"message":"No."})")},
                      "huge");
  EXPECT_EQ(replay.outcome.kind, Kind::needs_person);
  EXPECT_THAT(replay.outcome.fix, HasSubstr("p/small, p/large"));
  EXPECT_THAT(replay.written(), testing::Not(HasSubstr("session/prompt")));
}

}  // namespace
}  // namespace ralph::acp
