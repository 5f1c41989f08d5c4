#include "scenario.hpp"

namespace ralph::e2e {
namespace {

using testing::ElementsAre;

// The installation is moved, so that no path of its making can be relied on. Its program is on PATH through a link.
class Installed : public Scenario {
protected:
  void SetUp() override {
    ASSERT_TRUE(exits(spawn({CMAKE_PROGRAM, "--install", RALPH_BUILD_DIR, "--prefix", root / "staged"}).finish(), 0));
    fs::rename(root / "staged", prefix);
    fs::create_symlink(prefix / "bin/ralph", bin / "ralph");
    environment["PREFIX"] = prefix;
  }

  const fs::path prefix = root / "moved tree";
};

TEST_F(Installed, TheDemoRunsOnItsOwnPlugins) {
  project = home;
  EXPECT_TRUE(exits(try_sh("ralph demo"), 0));
  EXPECT_EQ(sh(R"(cd "$TMPDIR"/ralph-demo-*/project; git log | grep -c Ralph-Task)"), "3");
  const std::string plugins = sh("ralph plugins --json");
  EXPECT_THAT(plugins, HasSubstr(prefix / "lib/ralph/plugins/ralph-engine-claude.so"));
  EXPECT_THAT(plugins, Not(HasSubstr(RALPH_BUILD_DIR)));
}

TEST_F(Installed, NothingIsMissingOrLeadsBackToTheBuild) {
  for (const char* file :
       {"lib/ralph/ralph-keeper", "lib/ralph/browser/package-lock.json", "include/ralph/plugin.hpp",
        "lib/cmake/Ralph/RalphConfig.cmake", "share/doc/ralph/LICENSE", "share/doc/ralph/docs/install.md"}) {
    EXPECT_TRUE(exists(prefix / file)) << file;
  }
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(prefix)) {
    EXPECT_FALSE(entry.is_symlink()) << entry.path();
    EXPECT_NE(entry.status().permissions() & fs::perms::others_read, fs::perms::none) << entry.path();
  }
  EXPECT_EQ(sh(R"(grep -rIlF ')" RALPH_BUILD_DIR R"(' "$PREFIX" || true)"), "");
}

TEST_F(Installed, TheManPageIsValidAndHasEveryCommandAndOption) {
  ASSERT_TRUE(add_tool("mandoc"));
  EXPECT_EQ(sh(R"(mandoc -T lint -W warning "$PREFIX/share/man/man1/ralph.1" 2>&1)"), "");
  const std::string page =
      sh(R"(mandoc -T ascii -O width=300 "$PREFIX/share/man/man1/ralph.1" | sed "s/.$(printf '\b')//g")");
  const Lines commands = lines_of(sh(R"(ralph help | sed -n '/^Commands/,/^$/s/^  \([a-z]\+\).*/\1/p')"));
  EXPECT_THAT(commands, testing::Contains("doctor"));
  for (const std::string& command : commands) {
    EXPECT_THAT(page, HasSubstr("  " + command));
    for (const std::string& option : lines_of(sh("ralph help " + command + " | grep -oE -- '--[a-z-]+'"))) {
      EXPECT_THAT(page, HasSubstr(option));
    }
  }
}

// A real shell on a terminal.
class Completion : public Installed, public testing::WithParamInterface<std::string> {
protected:
  void SetUp() override {
    Installed::SetUp();
    ASSERT_TRUE(add_tool(GetParam())) << GetParam() << " is not installed";
    ASSERT_TRUE(add_tool("timeout"));
    write_script(bin / "record", R"(shift; printf '%s\n' "$@" >"$SCRATCH/line"; echo "<recorded>")");
    write(home / ".bashrc", R"(PS1='<ready>'; source "$PREFIX/share/bash-completion/completions/ralph")");
    write(home / ".zshrc", R"(PS1='<ready>'; bindkey -e; fpath+=("$PREFIX/share/zsh/site-functions")
autoload -U compinit; compinit -u -D)");
    write(home / ".config/fish/config.fish", R"(function fish_prompt; echo '<ready>'; end
set -g fish_autosuggestion_enabled 0
set -g fish_complete_path $PREFIX/share/fish/vendor_completions.d)");
    // Or fish would start to make completions from every man page.
    fs::create_directories(home / ".local/share/fish/generated_completions");
    fs::create_directories(home / ".cache/fish/generated_completions");
    environment["TERM"] = "vt100";
    m_shell = &spawn({bin / GetParam(), "-i"}, Child::Streams::terminal);
    m_shell->wait_for("<ready>");
  }

  void TearDown() override {
    if (m_shell != nullptr) {
      m_shell->type("exit\n");
      m_shell->finish();
    }
    Installed::TearDown();
  }

  // The arguments that ralph would get, after these keys and Tab.
  Lines completed(const std::string& keys) {
    m_shell->type("ralph " + keys + "\t\x01record \n");
    m_shell->wait_for("<recorded>", ++m_lines);
    return lines_of(read(scratch / "line"));
  }

private:
  Child* m_shell = nullptr;
  size_t m_lines = 0;
};

TEST_P(Completion, CommandsAndTheirOwnOptions) {
  EXPECT_THAT(completed("doc"), ElementsAre("doctor"));
  EXPECT_THAT(completed("--model tasks doc"), ElementsAre("--model", "tasks", "doctor"));
  EXPECT_THAT(completed("--max-retr"), ElementsAre("--max-retries"));
  EXPECT_THAT(completed("tasks --gra"), ElementsAre("tasks", "--graph"));
  EXPECT_THAT(completed("version --gra"), ElementsAre("version", "--gra"));
  EXPECT_THAT(completed("-m au"), ElementsAre("-m", "auto"));
  EXPECT_THAT(completed("help sett"), ElementsAre("help", "settings"));
  EXPECT_THAT(completed("help doc"), ElementsAre("help", "doctor"));
  EXPECT_THAT(completed("plugin ne"), ElementsAre("plugin", "new"));
  EXPECT_THAT(completed("plugin new noti"), ElementsAre("plugin", "new", "notifier"));
}

TEST_P(Completion, PluginsFilesAndBranches) {
  write("zebra plan.md", "");
  write("zoo/keeper", "");
  git("branch release/old");
  EXPECT_THAT(completed("--engine gem"), ElementsAre("--engine", "gemini"));
  EXPECT_THAT(completed("--fallback codex,gem"), ElementsAre("--fallback", "codex,gemini"));
  EXPECT_THAT(completed("--engine=gem"), ElementsAre("--engine=gemini"));
  EXPECT_THAT(completed("--gem"), ElementsAre("--gemini"));
  EXPECT_THAT(completed("tasks -s mark"), ElementsAre("tasks", "-s", "markdown"));
  EXPECT_THAT(completed("--base-branch rel"), ElementsAre("--base-branch", "release/old"));
  EXPECT_THAT(completed("--prd zeb"), ElementsAre("--prd", "zebra plan.md"));
  EXPECT_THAT(completed("--prd=zeb"), ElementsAre("--prd=zebra plan.md"));
  EXPECT_THAT(completed("plugin check zeb"), ElementsAre("plugin", "check", "zebra plan.md"));
  EXPECT_THAT(completed("init z"), ElementsAre("init", testing::StartsWith("zoo")));
  EXPECT_THAT(completed("--model zeb"), ElementsAre("--model", "zeb"));
}

TEST_P(Completion, TaskIdsStayText) {
  const std::string odd = "odd $(mark a) `mark b`;mark c & it's *!x";
  write("prd.json", R"({"userStories": [{"id": "US-001", "title": "Say \"$(mark d)\"", "passes": false},
{"id": "api:login", "title": "Log in: `mark e`", "passes": false}, {"id": ")"
                        + odd + R"(", "title": "Odd", "passes": false}]})");
  write("other list.yaml", "tasks:\n  - {id: elsewhere, title: Elsewhere}\n");
  EXPECT_THAT(completed("logs US"), ElementsAre("logs", "US-001"));
  EXPECT_THAT(completed("--task api:l"), ElementsAre("--task", "api:login"));
  EXPECT_THAT(completed("undo od"), ElementsAre("undo", odd));
  EXPECT_THAT(completed("retry --prd 'other list.yaml' els"),
              ElementsAre("retry", "--prd", "other list.yaml", "elsewhere"));
  EXPECT_THAT(completed("logs US-001 US"), ElementsAre("logs", "US-001", "US"));
  EXPECT_EQ(sh(R"(ls "$SCRATCH")"), "line");
}

INSTANTIATE_TEST_SUITE_P(Shells, Completion, testing::Values("bash", "zsh", "fish"),
                         [](const auto& shell) { return shell.param; });

}  // namespace
}  // namespace ralph::e2e
