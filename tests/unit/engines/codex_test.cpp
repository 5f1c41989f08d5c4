#include <filesystem>

#include "replay.hpp"
#include "system/files.hpp"

namespace ralph::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

TEST(Codex, ReportsEachItemOnceAndSeparatesCachedInput) {
  const Replay replay("codex", recording("codex/success"));
  EXPECT_THAT(replay.session.texts, ElementsAre("I will create the file.", k_recorded_answer));
  EXPECT_THAT(replay.session.tools,
              ElementsAre(ToolCall{ToolKind::edit, "apply_patch", "/repo/hello.txt"},
                          ToolCall{ToolKind::run, "shell", "git add -A && git commit -m 'Add hello'"}));
  EXPECT_THAT(replay.session.totals(), ElementsAre(Usage{"", 600, 6000, 1200, 60}));
  EXPECT_EQ(Replay("codex", recording("codex/mcp")).session.tools.at(0).name, "demo.echo");
  EXPECT_EQ(Replay("codex", recording("codex/subagent")).session.tools.at(0).kind, ToolKind::delegate);
}

TEST(Codex, NamesTheModelFromTheUsersArguments) {
  FakeSession session;
  session.processes = {recording("codex/success")};
  run_engine("codex", request_for("codex", {"-m", "gpt-5.5"}), session);
  EXPECT_EQ(session.totals().at(0).model, "gpt-5.5");
}

TEST(Codex, TranslatesAnOldCommandLine) {
  EXPECT_EQ(arguments_of("codex", request_for("codex", {"exec", "--full-auto", "-a", "never", "-", "--ephemeral"})),
            "exec --json -c features.unbounded_connection_retries=false --dangerously-bypass-approvals-and-sandbox - "
            "--ephemeral");
}

TEST(Codex, KeepsASandboxThatTheUserAskedFor) {
  EXPECT_THAT(arguments_of("codex", request_for("codex", {"-s", "workspace-write"})),
              AllOf(Not(HasSubstr("bypass")), EndsWith(R"(approval_policy="never" - -s workspace-write)")));
}

TEST(Codex, HasAFileForEachSubagentWhileItRuns) {
  Request request = request_for("codex");
  request.subagents = {{"explorer", "Looks", "Look.\nReport."}};
  FakeSession session;
  session.processes = {recording("codex/success")};
  std::string file;
  session.on_start = [&](FakeProcess& process) {
    EXPECT_THAT(process.command.argv, Contains(R"(agents.explorer.description="Looks")"));
    const std::string& setting = process.command.argv.back();
    file = setting.substr(setting.find('"') + 1, setting.rfind('"') - setting.find('"') - 1);
    EXPECT_EQ(read_file(file), R"(developer_instructions = "Look.\nReport.")");
  };
  EXPECT_EQ(run_engine("codex", request, session).kind, Kind::finished);
  EXPECT_FALSE(std::filesystem::exists(file));
}

}  // namespace
}  // namespace ralph::test
