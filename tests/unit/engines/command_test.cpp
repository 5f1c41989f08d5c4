#include "replay.hpp"

namespace ralph::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Settings command_setting(const std::string& command) { return {{{"command", command}}}; }

Outcome run_command(FakeSession& session, const std::string& command, const Request& request = request_for("")) {
  return run_engine("command", request, session, command_setting(command));
}

TEST(CommandEngine, SplitsWordsWithoutAShellAndSendsThePromptOnStandardInput) {
  const Command command = command_of("command", request_for("", {"-v"}), command_setting("tool 'a b' $HOME; {other}"));
  EXPECT_THAT(command.argv, ElementsAre("tool", "a b", "$HOME;", "{other}", "-v"));
  EXPECT_EQ(command.input, "Do it.\n");
}

TEST(CommandEngine, SubstitutesInOnePass) {
  Request request = request_for("");
  request.prompt = "{model} \"$(x)\" {prompt}";
  request.model = "{prompt_file}";
  const Command command = command_of("command", request, command_setting("tool --ask={prompt} {model}:{prompt_file}"));
  EXPECT_THAT(command.argv, ElementsAre("tool", "--ask=" + request.prompt, "{prompt_file}:/state/prompt.md"));
  EXPECT_EQ(command.input, "");
}

TEST(CommandEngine, RefusesAPromptThatNoArgumentCanHold) {
  Request request = request_for("");
  for (const std::string& prompt : {std::string(128 * 1024, 'x'), std::string("a\0b", 3)}) {
    request.prompt = prompt;
    FakeSession session;
    const Outcome outcome = run_command(session, "tool {prompt}", request);
    EXPECT_EQ(outcome.kind, Kind::needs_person);
    EXPECT_THAT(outcome.fix, HasSubstr("{prompt_file}"));
    EXPECT_THAT(session.commands, IsEmpty());
    EXPECT_EQ(command_of("command", request, command_setting("tool")).input, prompt);
  }
}

TEST(CommandEngine, NeedsAProgramAndAnyModelThatItMentions) {
  FakeSession session;
  EXPECT_THROW(run_command(session, " "), Error);
  EXPECT_THROW(run_command(session, "tool 'open"), Error);
  EXPECT_THAT(run_command(session, "tool -m {model}").fix, HasSubstr("--model"));
}

TEST(CommandEngine, ItsMessageIsTheEndOfItsOutput) {
  FakeSession session;
  session.processes = {{"first\n", "a warning\n"}};
  for (int i = 0; i < 2000; ++i) {
    session.processes[0].output += std::string(1000, 'x') + "\n";
  }
  session.processes[0].output += "RALPH: DONE";
  const Outcome outcome = run_command(session, "tool");
  EXPECT_EQ(outcome.kind, Kind::finished);
  EXPECT_TRUE(outcome.message.ends_with("x\nRALPH: DONE"));
  EXPECT_LE(outcome.message.size(), 512U * 1024);
  EXPECT_EQ(session.texts.size(), 2002U);
}

TEST(CommandEngine, ANonZeroExitFailsWhateverItSaid) {
  FakeSession session;
  session.processes = {{"RALPH: DONE\n", "rate limit\n", 3}};
  const Outcome outcome = run_command(session, "tool");
  EXPECT_EQ(outcome.kind, Kind::failed);
  EXPECT_EQ(outcome.message, "the agent exited with status 3: rate limit");
}

}  // namespace
}  // namespace ralph::test
