#include <gmock/gmock.h>

#include <csignal>

#include "scratch_folder.hpp"
#include "system/process.hpp"
#include "system/repository.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

std::string output_of(Process& process) {
  std::string output;
  while (const std::optional<Process::Chunk> chunk = process.read(k_never)) {
    output.append(chunk->bytes);
  }
  return output;
}

TEST(Text, PrintableDropsControlSequencesAndKeepsEveryScript) {
  EXPECT_EQ(printable("a\033[31;1mb\033]0;title\007c\033]8;;x\033\\d\033(Be\r\n\t\xc2\x9b"), "abcde\n\t");
  EXPECT_EQ(printable("添加 \xff é\xe2\x80\xae"), "添加 \uFFFD é");  // NOLINT(misc-misleading-bidirectional)
  EXPECT_EQ(printable("\033"), "");
  EXPECT_EQ(printable("10%\r99%\r\r\nend\r"), "10%\n99%\nend");
}

TEST(Text, CutsFallBetweenCharacters) {
  EXPECT_EQ(head_of("aéé", 4), "aé");
  EXPECT_EQ(tail_of("ééa", 4), "éa");
  EXPECT_EQ(one_line(" a\nb é", 5), "a b …");
}

TEST(Text, ASlugIsAlwaysAValidBranchName) {
  EXPECT_EQ(slug_of("  Fix: a..b / c.lock @{ "), "fix-a-b-c-lock");
  EXPECT_EQ(slug_of("添加 Login"), "添加-login");
  EXPECT_EQ(slug_of("--"), "task");
}

TEST(Text, SuggestsOnlyWhatIsClose) {
  EXPECT_EQ(suggestion("--paralel", {"--parallel", "--prd"}), " Did you mean `--parallel`?");
  EXPECT_EQ(suggestion("--zebra", {"--parallel"}), "");
}

TEST(Files, ReplacingKeepsTheModeAndTheLink) {
  const ScratchFolder folder;
  replace_file(folder.path / "real", "old");
  fs::permissions(folder.path / "real", fs::perms::owner_all);
  fs::create_symlink("real", folder.path / "link");
  replace_file(folder.path / "link", "new");
  EXPECT_TRUE(fs::is_symlink(folder.path / "link"));
  EXPECT_EQ(read_file(folder.path / "real"), "new");
  EXPECT_EQ(fs::status(folder.path / "real").permissions(), fs::perms::owner_all);
}

TEST(Diff, OnlyInsertionsAreKept) {
  EXPECT_EQ(with_insertions_only("a\nb\nc\nd\n", "new\na\nc\nD\n"), "new\na\nb\nc\nd\n");
  EXPECT_EQ(with_insertions_only("a\nb\n", "b\nlast\n"), "a\nb\nlast\n");
}

TEST(Process, TakesInputOfAnySize) {
  const std::string input(8U << 20U, 'x');
  Process process({.argv = {"cat"}, .input = input});
  EXPECT_EQ(output_of(process).size(), input.size());
  EXPECT_EQ(process.wait(), 0);
}

TEST(Process, HoldsAConversationThatIsLargerThanAnyBuffer) {
  Process process({{"head", "-c", "4000000"}}, Process::Input::conversation);
  process.write(std::string(4'000'000, 'x'));
  EXPECT_EQ(output_of(process).size(), 4'000'000);
}

TEST(Process, FinishesOnExitAndTakesItsDaemonsAlong) {
  Process process({{"sh", "-c", "setsid sleep 600 & echo $!; exit 3"}});
  const int daemon = std::stoi(output_of(process));
  EXPECT_EQ(process.wait(), 3);
  EXPECT_EQ(kill(daemon, 0), -1);
}

TEST(Process, OneThatIgnoresTermIsKilled) {
  Process process({{"sh", "-c", "trap '' TERM; echo ready; sleep 600"}});
  ASSERT_TRUE(process.read(k_never));
  process.end();
  EXPECT_EQ(process.wait(), 128 + SIGKILL);
}

TEST(Process, HasNoTerminalAndGetsItsEnvironmentChanges) {
  const Completed completed =
      run_to_end({{"sh", "-c", "echo $A ${HOME-none}; : </dev/tty"}, "/", {"A=1", "HOME"}}, Seconds(0));
  EXPECT_EQ(completed.output, "1 none\n");
  EXPECT_FALSE(completed.ok());
  EXPECT_THROW(run_to_end({{"no-such-program"}}, Seconds(0)), ProgramNotFound);
}

}  // namespace
}  // namespace ralph
