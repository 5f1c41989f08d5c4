#include "scenario.hpp"

namespace ralph::e2e {
namespace {

using testing::ElementsAre;

class GeneratedPlugin : public Scenario {
protected:
  // The installation is moved, so that no path of its making can be relied on.
  void install_ralph() {
    const Lines command{CMAKE_PROGRAM, "--install", RALPH_BUILD_DIR, "--prefix", root / "staged"};
    ASSERT_TRUE(exits(spawn(command).finish(), 0));
    fs::rename(root / "staged", root / "my prefix");
    m_program = root / "my prefix/bin/ralph";
  }

  Result installed(Lines arguments) {
    arguments.insert(arguments.begin(), m_program);
    return spawn(arguments).finish();
  }

  // Does just what `plugin new` says to do.
  Result generate_and_install(const std::string& kind, const std::string& name) {
    fs::create_symlink(CMAKE_PROGRAM, bin / "cmake");
    for (const char* tool : {"ninja", "as", "ld", "install"}) {
      EXPECT_TRUE(add_tool(tool)) << tool;
    }
    const std::string flags = "-O0 -Wall -Wextra -Wpedantic -Werror";
    environment.insert({{"CMAKE_GENERATOR", "Ninja"}, {"CC", C_COMPILER}, {"CFLAGS", flags}, {"CXXFLAGS", flags}});
    environment["CXX"] = kind == "notifier" ? "false" : CXX_COMPILER;
    const fs::path repository = std::exchange(project, home);
    std::string commands;
    for (const std::string& line : lines_of(installed({"plugin", "new", kind, name}).output)) {
      commands += line.starts_with("    ") ? line + "\n" : "";
    }
    Result result = try_sh(commands);
    project = repository;
    return result;
  }

private:
  fs::path m_program = RALPH_BUILD_DIR "/bin/ralph";
};

TEST_F(GeneratedPlugin, AnEngineDoesATask) {
  install_ralph();
  ASSERT_TRUE(exits(generate_and_install("engine", "my-agent"), 0, {"11 passed, 0 failed"}));
  backlog({"a", "b"});
  EXPECT_TRUE(exits(installed({"--engine", "my-agent"}), 1, {"put the program `my-agent` on your PATH"}));

  agent(R"(echo "$*" >"$id.txt"; [ "$id" = a ] || { echo "not logged in" >&2; exit 1; }; claim)");
  fs::rename(bin / "agent", bin / "my-agent");
  EXPECT_TRUE(exits(installed({"--my-agent", "--model", "large", "--", "--fast"}), 1, {"once by hand, and log in"}));
  EXPECT_THAT(landed(), ElementsAre("a"));
  EXPECT_EQ(read("a.txt"), "--model large --fast\n");
  EXPECT_THAT(prompt("a"), HasSubstr("Task a"));
}

TEST_F(GeneratedPlugin, ASourceOrdersAndTicksTasks) {
  install_ralph();
  ASSERT_TRUE(exits(generate_and_install("source", "todo"), 0, {"0 failed, 0 not tested"}));
  commit_file("todo.txt", "x Old\r\n(A) Last id:c after:b\r\n\r\n(C) Second id:b\r\n(B) First id:a");
  agent();
  EXPECT_TRUE(exits(installed({"--source", "todo", "--command", "agent"}), 0));
  EXPECT_THAT(landed(), ElementsAre("a", "b", "c"));
  EXPECT_EQ(read("todo.txt"), "x Old\r\nx (A) Last id:c after:b\r\n\r\nx (C) Second id:b\r\nx (B) First id:a");
}

TEST_F(GeneratedPlugin, ACostModelPricesARun) {
  install_ralph();
  write(home / ".config/ralph/config.yaml", "plugins: {gateway: {models: in-house, input: 1000, output: 5000}}\n");
  ASSERT_TRUE(exits(generate_and_install("cost", "gateway"), 0, {"4 passed, 0 failed"}));
  backlog({"a"});
  claude("work; claim", "zclaude");  // It reports 1000 tokens in and 100 out, and its own cost is not believed.
  EXPECT_TRUE(exits(installed({"--engine", "zclaude", "--model", "in-house-7b"}), 0));
  EXPECT_EQ(json_at(installed({"status", "--json"}).output, "/cost_usd"), "1.5");
}

TEST_F(GeneratedPlugin, ANotifierNeedsOnlyACCompiler) {
  install_ralph();
  ASSERT_TRUE(exits(generate_and_install("notifier", "diary"), 0, {"0 failed, 0 not tested"}));
  write(home / ".config/ralph/config.yaml",
        "notify: [diary]\nplugins: {diary: {file: " + (home / "diary.txt").string() + "}}\n");
  backlog({"a"});
  agent();
  EXPECT_TRUE(exits(installed({"--command", "agent"}), 0));
  EXPECT_THAT(read(home / "diary.txt"), HasSubstr(" - project: "));
}

TEST_F(GeneratedPlugin, TheBuildFolderServesAsAnInstallation) {
  ASSERT_TRUE(exits(generate_and_install("notifier", "early"), 0));
  EXPECT_TRUE(exits(ralph({"plugins"}), 0, {"early", "Appends each event"}));
}

TEST_F(GeneratedPlugin, NothingIsOverwritten) {
  write("ralph-engine-mine/engine.cpp", "my work");
  EXPECT_TRUE(exits(ralph({"plugin", "new", "engine", "mine"}), 1, {"already there"}));
  EXPECT_EQ(sh("ls ralph-engine-mine; cat ralph-engine-mine/*"), "engine.cpp\nmy work");
}

TEST_F(GeneratedPlugin, ABadKindOrNameIsRefused) {
  EXPECT_TRUE(exits(ralph({"plugin", "new", "engin", "mine"}), 1, {"Did you mean `engine`?"}));
  for (const std::string& name : Lines{"Mine", "a/../../b", "a b", "a\"b", "", std::string(300, 'a')}) {
    EXPECT_TRUE(exits(ralph({"plugin", "new", "engine", name}), 1, {"cannot be a plugin's name"})) << name;
  }
  EXPECT_TRUE(exits(ralph({"plugin", "new", "engine"}), 1, {"plugin new KIND NAME"}));
  EXPECT_EQ(sh("ls"), "README.md");
}

TEST_F(GeneratedPlugin, ANameThatIsTakenIsPointedOut) {
  EXPECT_TRUE(exits(ralph({"plugin", "new", "engine", "claude"}), 0, {"will hide the other"}));
}

}  // namespace
}  // namespace ralph::e2e
