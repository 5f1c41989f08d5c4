#include "replay.hpp"

namespace ralph::test {
namespace {

using testing::Contains;
using testing::ElementsAre;

TEST(Opencode, AddsUpItsSteps) {
  const Replay replay("opencode", recording("opencode/success"));
  EXPECT_THAT(replay.session.tools,
              ElementsAre(ToolCall{ToolKind::edit, "write", "/repo/hello.txt"},
                          ToolCall{ToolKind::run, "bash", "cat hello.txt && echo ran > shell.txt"}));
  EXPECT_EQ(replay.session.usage_reports.size(), 3U);
  EXPECT_THAT(replay.session.totals(), ElementsAre(Usage{"", 3600, 2400, 0, 90, 0.00079 + 0.00158 + 0.00237}));
}

TEST(Opencode, ACostOfZeroIsUnknown) {
  const Replay replay("opencode", {R"({"type":"step_finish","part":{"reason":"stop","tokens":{"input":5},"cost":0}})"});
  EXPECT_THAT(replay.session.totals(), ElementsAre(Usage{"", 5}));
}

TEST(Opencode, IsToldItsFolderTwice) {
  const Request request = request_for("opencode", {"run", "--dir", "/other"});
  EXPECT_EQ(arguments_of("opencode", request), "run --format json --auto --title ralph --dir /repo");
  EXPECT_THAT(command_of("opencode", request).environment, Contains("PWD=/repo"));
}

TEST(Opencode, AddsSubagentsToTheUsersConfiguration) {
  const ScopedVariable config("OPENCODE_CONFIG_CONTENT", R"({"share":"disabled", /* mine */ "agent":{"own":{}}})");
  Request request = request_for("opencode");
  request.subagents = {{"explorer", "Looks", "Look."}};
  EXPECT_THAT(command_of("opencode", request).environment,
              Contains(R"(OPENCODE_CONFIG_CONTENT={"agent":{"explorer":{"description":"Looks","mode":"subagent",)"
                       R"("prompt":"Look."},"own":{}},"share":"disabled"})"));
}

}  // namespace
}  // namespace ralph::test
