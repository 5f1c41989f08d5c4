#include <fstream>

#include "replay.hpp"
#include "system/files.hpp"

namespace ralph::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Not;

TEST(Copilot, ReadsItsTokensFromTheUsageFile) {
  FakeSession session;
  session.processes = {recording("copilot/success")};
  session.on_start = [](FakeProcess& process) {
    EXPECT_THAT(process.command.argv, Not(Contains("mine.json")));
    std::ofstream(value_of(process.command, "--usage-output-file")) << recorded_file("copilot/success.usage.json");
  };
  run_engine("copilot", request_for("copilot", {"--usage-output-file", "mine.json"}), session);
  EXPECT_THAT(session.texts, ElementsAre("I will write the file.", k_recorded_answer));
  EXPECT_THAT(session.tools, ElementsAre(ToolCall{ToolKind::edit, "create", "/repo/hello.txt"},
                                         ToolCall{ToolKind::run, "bash", "cat hello.txt && echo ran > shell.txt"}));
  EXPECT_THAT(session.totals(), ElementsAre(Usage{"mock-model", 3600, 2400, 0, 90}));
}

TEST(Copilot, GetsItsBudgetInCredits) {
  Request request = request_for("copilot");
  EXPECT_EQ(value_of(command_of("copilot", request), "--max-ai-credits"), "");
  request.budget_usd = 2.505;
  EXPECT_EQ(value_of(command_of("copilot", request), "--max-ai-credits"), "250");
  request.budget_usd = 0.01;
  EXPECT_EQ(value_of(command_of("copilot", request), "--max-ai-credits"), "30");
}

TEST(Copilot, FindsSubagentsInAnAddedFolderAndDoesNotTakeTheirWords) {
  Request request = request_for("copilot");
  request.subagents = {{"explorer", "Looks: around", "Look."}};
  FakeSession session;
  session.processes = {{R"({"type":"assistant.message","data":{"content":"mine"}}
{"type":"assistant.message","data":{"content":"RALPH: DONE","parentToolCallId":"call_1"}}
{"type":"result","exitCode":0})"}};
  session.on_start = [](FakeProcess& process) {
    const std::string& option = process.command.argv.back();
    EXPECT_EQ(read_file(option.substr(option.find('=') + 1) + "/.github/agents/explorer.agent.md"),
              "---\ndescription: \"Looks: around\"\n---\nLook.\n");
  };
  EXPECT_EQ(run_engine("copilot", request, session).message, "mine");
}

}  // namespace
}  // namespace ralph::test
