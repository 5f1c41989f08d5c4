#include "ollama/toolbox.hpp"

#include <sys/stat.h>

#include "ollama_fixture.hpp"

namespace ralph::ollama {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

class OllamaTools : public InWorkspace {
protected:
  std::string use(const std::string& tool, const JsonMembers& texts, uint64_t seconds = 60) {
    JsonMembers arguments;
    for (const auto& [name, text] : texts) {
      arguments.emplace_back(name, json_string(text));
    }
    return Toolbox(m_workspace, {200, seconds}, m_session).use({"id", tool, json_object(arguments)});
  }

  void put(const std::string& path, const std::string& content) const { replace_file(m_workspace / path, content); }
  std::optional<std::string> content(const std::string& path) const { return read_file(m_workspace / path); }
};

TEST_F(OllamaTools, WritesReadsAndLists) {
  EXPECT_EQ(use("write", {{"path", "src/a.txt"}, {"content", "one\n"}}), "Written.");
  EXPECT_EQ(use("write", {{"path", m_workspace / "empty"}, {"content", ""}}), "Written.");
  EXPECT_EQ(use("read", {{"path", "src/../src/a.txt"}}), "one\n");
  EXPECT_EQ(use("read", {{"path", "."}}), "empty\nsrc/\n");
  EXPECT_EQ(m_session.tools.at(0), (test::ToolCall{ToolKind::edit, "write", "src/a.txt"}));
}

TEST_F(OllamaTools, AMistakenCallChangesNothing) {
  put("a", "kept");
  EXPECT_THAT(use("write", {{"path", "a"}, {"text", "other"}}), HasSubstr("`content` is missing"));
  EXPECT_THAT(use("remove", {{"path", "a"}}), HasSubstr("no such tool"));
  for (const char* path : {"", ".", "a/b", "new/"}) {
    EXPECT_THAT(use("write", {{"path", path}, {"content", "other"}}), StartsWith("Error")) << path;
  }
  EXPECT_EQ(content("a"), "kept");
  EXPECT_EQ(use("read", {{"path", ""}}), "a\n");
}

TEST_F(OllamaTools, ContentThatTheServerTookForJsonIsWritten) {
  Toolbox(m_workspace, {200, 60}, m_session).use({"id", "write", R"({"path":"a.json","content":{"a":1}})"});
  EXPECT_EQ(content("a.json"), R"({"a":1})");
}

TEST_F(OllamaTools, ALongFileIsReadInPagesThatMissNothing) {
  const std::string line = std::string(89, 'x') + "\n";
  put("a", line + line + "third" + line + std::string(300, 'y') + "\nlast");
  EXPECT_EQ(use("read", {{"path", "a"}}), line + line + "[there is more: read again with first_line 3]");
  EXPECT_THAT(use("read", {{"path", "a"}, {"first_line", "3"}}), StartsWith("third"));
  EXPECT_THAT(use("read", {{"path", "a"}, {"first_line", "4"}}), EndsWith("first_line 5]"));
  EXPECT_EQ(use("read", {{"path", "a"}, {"first_line", "5"}}), "last");
  EXPECT_THAT(use("read", {{"path", "a"}, {"first_line", "6"}}), HasSubstr("not that many"));
}

TEST_F(OllamaTools, ReadsOnlyTextFiles) {
  put("binary", {"a\0b", 3});
  ASSERT_EQ(mkfifo((m_workspace / "pipe").c_str(), 0600), 0);
  EXPECT_THAT(use("read", {{"path", "binary"}}), HasSubstr("not a text file"));
  EXPECT_THAT(use("read", {{"path", "pipe"}}), HasSubstr("no file"));
}

TEST_F(OllamaTools, EditsOnePlaceAndKeepsModeAndLineEnds) {
  put("a", "x\r\ny\r\nx\r\n");
  fs::permissions(m_workspace / "a", fs::perms::owner_all);
  EXPECT_THAT(use("edit", {{"path", "a"}, {"old_text", "x"}, {"new_text", "z"}}), HasSubstr("more than once"));
  EXPECT_THAT(use("edit", {{"path", "a"}, {"old_text", "q"}, {"new_text", "z"}}), HasSubstr("is not in"));
  EXPECT_THAT(use("edit", {{"path", "a"}, {"old_text", ""}, {"new_text", "z"}}), HasSubstr("is not in"));
  EXPECT_EQ(use("edit", {{"path", "a"}, {"old_text", "x\ny"}, {"new_text", "1\n2"}}), "Edited.");
  EXPECT_EQ(content("a"), "1\r\n2\r\nx\r\n");
  EXPECT_EQ(fs::status(m_workspace / "a").permissions(), fs::perms::owner_all);
}

TEST_F(OllamaTools, NoPathLeavesTheWorkspaceOrEntersGit) {
  put("../work-2/file", "private");
  put(".git/config", "private");
  fs::create_symlink("../work-2", m_workspace / "folder-link");
  fs::create_symlink(m_outside / "work-2/file", m_workspace / "file-link");
  fs::create_symlink("../work-2/new", m_workspace / "dangling");
  fs::create_symlink(".git", m_workspace / "git-link");
  fs::create_symlink("circle", m_workspace / "circle");
  const Strings paths{"../work-2/file",
                      m_outside / "work-2/file",
                      "folder-link/file",
                      "folder-link/new",
                      "file-link",
                      "dangling",
                      "dangling/new",
                      "absent/../folder-link/file",
                      "absent/../../work-2/file",
                      ".git/config",
                      ".GIT/config",
                      "sub/.git",
                      "git-link/config",
                      "circle",
                      std::string(".git\0/../a", 10)};
  for (const std::string& path : paths) {
    for (const char* tool : {"read", "write", "edit", "search"}) {
      EXPECT_THAT(use(tool, {{"path", path}, {"content", "x"}, {"old_text", "p"}, {"new_text", "x"}, {"pattern", "p"}}),
                  StartsWith("Error"))
          << tool << " " << path;
    }
  }
  EXPECT_EQ(content("../work-2/file"), "private");
  EXPECT_EQ(content(".git/config"), "private");
  EXPECT_FALSE(fs::exists(m_outside / "work-2/new"));
}

TEST_F(OllamaTools, ALinkWithinTheWorkspaceIsFollowedAndAHardLinkIsNotWrittenThrough) {
  put("../shared", "old");
  fs::create_hard_link(m_outside / "shared", m_workspace / "copy");
  fs::create_symlink("copy", m_workspace / "link");
  use("write", {{"path", "link"}, {"content", "new"}});
  EXPECT_EQ(content("copy"), "new");
  EXPECT_EQ(content("../shared"), "old");
}

TEST_F(OllamaTools, SearchesNewFilesButNotIgnoredOnes) {
  run_there({"git", "init", "-q"});
  put(".gitignore", "built\n");
  put("built", "--needle\n");
  put("src/a", "hay\n--needle\n");
  EXPECT_EQ(use("search", {{"pattern", "--ne+dle"}}), "src/a:2:--needle\n");
  EXPECT_EQ(use("search", {{"pattern", "needle"}, {"path", ".gitignore"}}), "No line matches.");
  EXPECT_THAT(use("search", {{"pattern", "("}}), HasSubstr("fatal"));
}

TEST_F(OllamaTools, RunsThroughTheSession) {
  EXPECT_EQ(use("run", {{"command", "echo err >&2; echo out; exit 3"}}), "err\nout\n[exit status 3]");
  EXPECT_TRUE(m_session.processes.front().ended);
  EXPECT_EQ(m_session.tools.at(0).kind, ToolKind::run);
}

TEST_F(OllamaTools, LongOutputKeepsItsStartAndItsEnd) {
  const std::string result = use("run", {{"command", "seq 5000"}});
  EXPECT_THAT(result, testing::AllOf(StartsWith("1\n2\n"), HasSubstr("left out"), EndsWith("5000\n[exit status 0]")));
  EXPECT_LT(result.size(), 250);
}

TEST_F(OllamaTools, ACommandThatNeverEndsIsStopped) {
  EXPECT_THAT(use("run", {{"command", "sleep 1000"}}, 1), HasSubstr("stopped after 1 seconds"));
}

}  // namespace
}  // namespace ralph::ollama
