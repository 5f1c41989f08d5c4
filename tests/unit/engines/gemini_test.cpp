#include "replay.hpp"

namespace ralph::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(Gemini, JoinsFragmentsSkipsTheEchoedPromptAndCountsThinking) {
  const Replay replay("gemini", recording("gemini/success"));
  EXPECT_THAT(replay.session.texts, ElementsAre("I will write the file.", k_recorded_answer));
  EXPECT_THAT(replay.session.tools,
              ElementsAre(ToolCall{ToolKind::edit, "write_file", "/repo/hello.txt"},
                          ToolCall{ToolKind::run, "run_shell_command", "cat hello.txt && echo ran > shell.txt"}));
  EXPECT_THAT(replay.session.totals(), ElementsAre(Usage{"gemini-2.5-pro", 3600, 2400, 0, 90}));
}

TEST(Gemini, CountsEachModelAndFailedRuns) {
  EXPECT_THAT(Replay("gemini", recording("gemini/default-model")).session.totals(),
              ElementsAre(Usage{"gemini-3.5-flash-lite", 77, 0, 0, 7}, Usage{"gemini-3.8-flash", 600, 400, 0, 15}));
  EXPECT_THAT(Replay("gemini", recording("gemini/late-401", 145)).session.totals(),
              ElementsAre(Usage{"gemini-2.5-pro", 600, 400, 0, 15}));
}

TEST(Gemini, ItsQuotaIsALimitAndNotAnEmptyAccount) {
  const Replay replay("gemini", {R"({"type":"result","status":"error","error":{"message":)"
                                 R"("Check your plan and billing details. Please retry in 40.5s."}})",
                                 "", 173});
  EXPECT_EQ(replay.outcome.kind, Kind::limited);
  EXPECT_GT(replay.outcome.resets_at, 0);
}

TEST(Gemini, TranslatesYoloAndTrustsTheWorkspace) {
  const Request request = request_for("gemini", {"--yolo", "-p", "-m", "flash"});
  EXPECT_EQ(arguments_of("gemini", request), "--approval-mode yolo --output-format stream-json -m flash");
  EXPECT_THAT(command_of("gemini", request).environment, Contains("GEMINI_CLI_TRUST_WORKSPACE=true"));
}

TEST(Qwen, SeparatesCachedInputAndCountsAsItGoes) {
  const Replay replay("qwen", recording("qwen/success"));
  EXPECT_THAT(replay.session.usage_reports.front(), ElementsAre(Usage{"mock-model", 600, 400, 0, 15}));
  EXPECT_THAT(replay.session.totals(), ElementsAre(Usage{"mock-model", 3600, 2400, 0, 90}));
  EXPECT_EQ(replay.session.tools.at(1).kind, ToolKind::run);
}

TEST(Qwen, IsStoppedAtItsSecondRoundOfRetries) {
  const std::string first = "Retrying in 60s (attempt 1/10): [API Error: 429 Rate limit exceeded.]\n";
  const std::string second = "Retrying in 120s (attempt 2/10): [API Error: 429 Rate limit exceeded.]\n";
  EXPECT_THAT(Replay("qwen", {"", first}).session.conclusions, IsEmpty());
  const Replay replay("qwen", {"", first + second, 143});
  EXPECT_THAT(replay.session.conclusions, ElementsAre(true));
  EXPECT_EQ(replay.outcome.kind, Kind::limited);
}

TEST(Qwen, MayTalkAboutApiErrors) {
  EXPECT_EQ(Replay("qwen", {R"({"type":"result","result":"Handled [API Error: 401].\nRALPH: DONE"})"}).outcome.kind,
            Kind::finished);
}

TEST(Qwen, IsAllowedToWorkUnlessTheUserChoseAMode) {
  EXPECT_EQ(arguments_of("qwen", request_for("qwen")), "--approval-mode yolo --output-format stream-json");
  EXPECT_EQ(arguments_of("qwen", request_for("qwen", {"--approval-mode=auto"})),
            "--output-format stream-json --approval-mode=auto");
}

}  // namespace
}  // namespace ralph::test
