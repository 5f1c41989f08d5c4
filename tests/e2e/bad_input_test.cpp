// Bad input gets one clear message, and changes nothing.
#include "scenario.hpp"

namespace ralph::e2e {

class BadInput : public Scenario {
protected:
  BadInput() {
    backlog({"a"});
    agent();
  }

  testing::AssertionResult is_refused(const Lines& arguments, const Lines& pieces) {
    const std::string state = "git status --porcelain --branch || true; git branch || true";
    const std::string before = sh(state);
    const Result result = run(arguments);
    EXPECT_EQ(result.output, "");
    EXPECT_EQ(sh(state), before);
    EXPECT_THAT(calls(), testing::IsEmpty());
    return exits(result, 1, pieces);
  }

  testing::AssertionResult settings_are_refused(const std::string& text, const Lines& pieces) {
    write(".ralph/config.yaml", text);
    return is_refused({}, pieces);
  }

  testing::AssertionResult file_is_refused(const std::string& name, const std::string& text, Lines pieces) {
    write(name, text);
    pieces.push_back(name);
    return is_refused({"--prd", name}, pieces);
  }
};

TEST_F(BadInput, Options) {
  EXPECT_TRUE(is_refused({"--paralel"}, {"--paralel", "--parallel"}));
  EXPECT_TRUE(is_refused({"stauts"}, {"stauts", "status"}));
  EXPECT_TRUE(is_refused({"--timeout", "soon"}, {"--timeout", "soon", "15m"}));
  EXPECT_TRUE(is_refused({"--max-retries", "-1"}, {"--max-retries"}));
  EXPECT_TRUE(is_refused({"--max-parallel", "0"}, {"from 1"}));
  EXPECT_TRUE(is_refused({"--max-cost", "nan"}, {"--max-cost"}));
  EXPECT_TRUE(is_refused({"--check"}, {"--check"}));
  EXPECT_TRUE(is_refused({"--check", "--parallel"}, {"--check"}));
  EXPECT_TRUE(is_refused({"--check", ""}, {"check"}));
  EXPECT_TRUE(is_refused({"--parallel", "--no-worktree"}, {"--parallel", "--no-worktree"}));
  EXPECT_TRUE(is_refused({"--prompt", "missing.md"}, {"missing.md"}));
  EXPECT_TRUE(is_refused({"--graph"}, {"--graph"}));
}

TEST_F(BadInput, Engines) {
  EXPECT_TRUE(exits(ralph({}), 1, {"no coding agent", "npm install", "--command"}));
  EXPECT_TRUE(exits(ralph({"--engine", "cluade"}), 1, {"cluade", "claude", "plugins"}));
  EXPECT_TRUE(exits(ralph({"--codex"}), 1, {"codex", "PATH"}));
  EXPECT_TRUE(exits(ralph({"--command", "missing-agent -x"}), 1, {"missing-agent"}));
  EXPECT_TRUE(exits(ralph({"--command", "agent 'open"}), 1, {"unclosed"}));
  EXPECT_TRUE(is_refused({"--fallback", "codx"}, {"codx", "codex"}));
  EXPECT_TRUE(is_refused({"--escalate", "claude:opus"}, {"claude", "PATH"}));
  backlog({"a, engine: gemnii"});
  EXPECT_TRUE(is_refused({}, {"gemnii", "gemini"}));
}

TEST_F(BadInput, AMissingAgentScriptCostsNoAttempts) {
  EXPECT_TRUE(exits(ralph({"--command", "./missing.sh", "--retry-delay", "0"}), 1, {"missing.sh"}));
  EXPECT_THAT(events("attempt_failed"), testing::IsEmpty());
  EXPECT_TRUE(is_tidy());
}

TEST_F(BadInput, Settings) {
  EXPECT_TRUE(settings_are_refused("\nmax_retrys: 1\n", {".ralph/config.yaml:2", "max_retries"}));
  EXPECT_TRUE(settings_are_refused("timeout: soon\n", {"config.yaml:1", "soon"}));
  EXPECT_TRUE(settings_are_refused("checks: make test\n", {"config.yaml:1", "checks"}));
  EXPECT_TRUE(settings_are_refused("checks:\n\ttest: [x\n", {"config.yaml:"}));
  EXPECT_TRUE(settings_are_refused("roles: {reveiw: claude}\n", {"reveiw", "review"}));
  EXPECT_TRUE(settings_are_refused("commit_message: '{{titel}}'\n", {"titel", "title"}));
  EXPECT_TRUE(settings_are_refused("plugins: {prices: {modles: 1}}\n", {"modles", "models"}));
}

TEST_F(BadInput, WhatARepositoryMayNotSet) {
  for (const char* text : {"no_sandbox: true", "sandbox_writable: [/]", "plugin_dir: [.]", "notify: [command]",
                           "plugins: {command: {notify: 'true'}}"}) {
    EXPECT_TRUE(settings_are_refused(text, {"a repository may not"}));
  }
}

TEST_F(BadInput, APromptWithAnUnknownVariable) {
  write(".ralph/prompts/implement.md", "One\n{{task_fiel}}\n");
  EXPECT_TRUE(is_refused({}, {"implement.md:2", "task_file"}));
}

TEST_F(BadInput, TaskFiles) {
  EXPECT_TRUE(is_refused({"--prd", "missing.json"}, {"missing.json"}));
  EXPECT_TRUE(file_is_refused("x.json", "{\"tasks\": [\n{\"title\" \"A\"}]}", {"x.json:2"}));
  EXPECT_TRUE(file_is_refused("x.json", R"({"userStories": []})", {"no tasks"}));
  EXPECT_TRUE(file_is_refused("x.md", "Only prose.\n", {"no tasks"}));
  EXPECT_TRUE(file_is_refused("x.md", "- [ ] Caf\xe9\n", {"UTF-8"}));
  EXPECT_TRUE(file_is_refused("x.docx", "- [ ] A\n", {"--source"}));
  EXPECT_TRUE(file_is_refused("x.yaml", "tasks:\n- {id: a, title: A}\n- {id: a, title: B}\n", {"x.yaml:3", "`a`"}));
  EXPECT_TRUE(file_is_refused("x.yaml", "tasks:\n- {id: a, title: A, depends_on: [zed]}\n", {"x.yaml:2", "zed"}));
  EXPECT_TRUE(file_is_refused(
      "x.yaml", "tasks:\n- {id: hen, title: A, depends_on: [egg]}\n- {id: egg, title: B, depends_on: [hen]}\n",
      {"hen", "egg"}));
  write("x.json", R"({"branchName": "a..b", "tasks": [{"title": "A"}]})");
  EXPECT_TRUE(is_refused({"--prd", "x.json"}, {"a..b", "ralph/a-b"}));
}

TEST_F(BadInput, TaskFilesBeyondTheLimits) {
  EXPECT_TRUE(file_is_refused("deep.json", std::string(5000, '['), {"100"}));
  std::string bomb = "k0: &k0 [x, x]\n";
  for (int level = 1; level < 40; ++level) {
    const std::string name = "k" + std::to_string(level);
    const std::string below = "*k" + std::to_string(level - 1);
    bomb.append(name).append(": &").append(name).append(" [").append(below).append(", ").append(below).append("]\n");
  }
  EXPECT_TRUE(file_is_refused("bomb.yaml", bomb + "tasks: [{title: A, description: *k39}]\n", {"alias"}));
  write("huge.md", "- [ ] A\n");
  fs::resize_file(project / "huge.md", 33U << 20U);
  EXPECT_TRUE(is_refused({"--prd", "huge.md"}, {"32 MB"}));
}

TEST_F(BadInput, Repositories) {
  sh("git switch -q --detach");
  EXPECT_TRUE(is_refused({}, {"detached", "git switch"}));
  sh("git switch -qc side; git commit -q --allow-empty -m Side; git switch -q main; git merge --no-ff --no-commit "
     "side");
  EXPECT_TRUE(is_refused({}, {"git merge --abort"}));
  git("merge --abort; git config --global --remove-section user");
  EXPECT_TRUE(is_refused({}, {"user.email"}));
  sh("rm -rf .git");
  EXPECT_TRUE(is_refused({}, {"git init"}));
  git("init -q");
  EXPECT_TRUE(is_refused({}, {"no commits"}));
}

TEST_F(BadInput, NoTaskFileOrNoGit) {
  git("rm -q tasks.yaml; git commit -qm Remove");
  EXPECT_TRUE(is_refused({}, {"--prd", "ralph init"}));
  fs::remove(bin / "git");
  EXPECT_TRUE(exits(run(), 1, {"git", "install"}));
}

}  // namespace ralph::e2e
