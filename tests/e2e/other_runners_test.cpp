// The commands and files of earlier runners, as docs/coming-from-another-runner.md gives them.
#include <unistd.h>

#include "scenario.hpp"

namespace ralph::e2e {
namespace {

constexpr const char* k_two_stories = R"({"branchName": "ralph/my-feature", "userStories": [
  {"id": "US-001", "title": "Later", "priority": 2, "passes": false, "notes": "Mind the gap"},
  {"id": "US-002", "title": "Sooner", "priority": 1, "passes": false, "notes": ""}]}
)";
constexpr const char* k_loop_prompt = "Pick a story. When all pass, say <promise>COMPLETE</promise>.\n";

class OtherRunners : public Scenario {
protected:
  OtherRunners() { claude(); }
};

TEST_F(OtherRunners, TheirOptionsAndAgentCommandsChooseTheEngine) {
  commit_file("prd.json", k_two_stories);
  for (const char* program : {"amp", "codex", "cursor-agent", "gemini", "opencode", "qwen", "zclaude"}) {
    write_script(bin / program, "exit 1");
  }
  const std::map<std::string, std::vector<Lines>> spellings{
      {"claude",
       {{"--claude", "--fast", "--max-iterations", "5", "--max-retries", "5", "--retry-delay", "10"},
        {"--source", "prd", "20"},
        {"run", "--max", "20"},
        {"claude --dangerously-skip-permissions", "20"}}},
      {"amp", {{"--tool", "amp", "5"}}},
      {"codex", {{"--codex"}, {"run", "-t", "codex", "-m", "3"}, {"codex exec --full-auto", "20"}}},
      {"cursor", {{"--cursor"}}},
      {"gemini", {{"gemini --yolo", "20"}}},
      {"opencode", {{"--opencode", "--no-tests", "--no-lint"}}},
      {"qwen", {{"qwen", "20"}}},
      {"zclaude", {{"--zclaude"}}}};
  for (const auto& [engine, lines] : spellings) {
    for (Lines line : lines) {
      line.emplace_back("--dry-run");
      EXPECT_TRUE(exits(ralph(line), 0, {"Command of the engine " + engine + ":"})) << line[0];
    }
  }
}

TEST_F(OtherRunners, WhatHasAnotherNameHereLeadsToIt) {
  commit_file("prd.json", k_two_stories);
  agent();
  EXPECT_TRUE(exits(ralph({"overview"}), 1, {"ralph status --save"}));
  EXPECT_TRUE(exits(ralph({"/prd"}), 1, {"ralph plan"}));
  EXPECT_TRUE(exits(ralph({"prd-to-json", "tasks/prd-export.md"}), 1, {"ralph plan FILE.md"}));
  EXPECT_TRUE(exits(ralph({"auto", "export", "--reset"}), 1, {"ralph undo"}));
  EXPECT_TRUE(exits(ralph({"--cursor"}), 1, {"link that as `cursor-agent`"}));
  EXPECT_TRUE(exits(ralph({"init", "./my project"}), 0, {"cd './my project'"}));
  EXPECT_THAT(calls(), testing::IsEmpty());
}

TEST_F(OtherRunners, ALinkInPlaceOfTheScriptKeepsTheOldCommandWorking) {
  write("scripts/ralph/prd.json", k_two_stories);
  fs::create_symlink(RALPH_BUILD_DIR "/bin/ralph", project / "scripts/ralph/ralph.sh");
  commit_all();
  EXPECT_TRUE(exits(try_sh("./scripts/ralph/ralph.sh --tool claude 10"), 0));
  EXPECT_EQ(landed("ralph/my-feature"), (Lines{"US-002", "US-001"}));
  EXPECT_THAT(prompt("US-001"), HasSubstr("Mind the gap"));
  EXPECT_TRUE(exists("scripts/ralph/progress.txt"));
}

TEST_F(OtherRunners, ALinkInPlaceOfAScriptThatOnlyLooksRunsNothing) {
  commit_file("ralph-loop/prd.json", k_two_stories);
  write_script(bin / "zclaude", "exit 1");
  for (const char* script : {"overview.sh", "ralph-monitor.sh", "ralphing_z_ai.sh"}) {
    fs::create_symlink(RALPH_BUILD_DIR "/bin/ralph", bin / script);
  }
  EXPECT_TRUE(exits(try_sh("overview.sh"), 0, {"no run"}));
  EXPECT_TRUE(exits(try_sh("ralph-monitor.sh ."), 1, {"terminal"}));
  EXPECT_TRUE(exits(try_sh("ralphing_z_ai.sh --dry-run"), 0, {"the engine zclaude"}));
  EXPECT_THAT(calls(), testing::IsEmpty());
  fs::copy_file(RALPH_BUILD_DIR "/bin/ralph", bin / "copy");
  EXPECT_TRUE(exits(try_sh("copy tasks"), 1, {"as a copy on its own"}));
}

TEST_F(OtherRunners, AnOptionIsNotOverruledByAShortForm) {
  backlog({"a", "b"});
  EXPECT_TRUE(exits(ralph({"5", "-m", "1"}), 1, {"contradicts --max-iterations 1"}));
  EXPECT_TRUE(exits(ralph({"auto", "kites", "-m", "1"}), 3));
  EXPECT_EQ(landed("ralph/kites"), Lines{"a"});
  EXPECT_TRUE(exits(ralph({"auto", "kites", "--no-worktree"}), 0, {"project-ralph-kites"}));
  EXPECT_TRUE(exits(ralph({"auto", "kites"}), 2, {"a new name"}));
}

TEST_F(OtherRunners, TheirGuardrailsAndFastModeReachThePrompt) {
  write("tasks/guardrails.md", "Never fly in a storm\n");
  backlog({"a"});
  EXPECT_TRUE(exits(ralph({"--fast", "--dry-run"}), 0, {"Never fly in a storm", "leaves tests out"}));
  EXPECT_THAT(ralph({"--dry-run"}).text(), Not(HasSubstr("leaves tests out")));
}

TEST_F(OtherRunners, TheirPromptsAndSetupScriptAreNamedUntilTheyAreDealtWith) {
  write("prd.json", k_two_stories);
  write("prompt.md", "A page about prompts\n");
  write("scripts/ralph/prompt-claude.md", k_loop_prompt);
  write("CLAUDE.md", k_loop_prompt);
  commit_file(".claude/scripts/worktree-setup.sh", "mark set-up\n");
  const Lines advice{"Not used: scripts/ralph/prompt-claude.md.", "CLAUDE.md has an earlier", "Not run: .claude/"};
  EXPECT_TRUE(exits(ralph({"--dry-run"}), 0, advice));
  EXPECT_TRUE(exits(ralph({"--worktree", "1"}), 3, advice));
  EXPECT_THAT(prompt("US-002"), Not(HasSubstr("Pick a story")));
  EXPECT_FALSE(exists(scratch / "set-up"));

  write(".ralph/config.yaml", "setup: sh .claude/scripts/worktree-setup.sh\n");
  const Result result = ralph({"--worktree", "--prompt", "scripts/ralph/prompt-claude.md"});
  EXPECT_TRUE(exits(result, 0));
  EXPECT_THAT(result.text(), testing::AllOf(Not(HasSubstr("Not used")), Not(HasSubstr("Not run"))));
  EXPECT_THAT(prompt("US-001"), HasSubstr("Pick a story"));
  EXPECT_TRUE(exists(scratch / "set-up"));
}

TEST_F(OtherRunners, AFeatureGetsTheGuardrailsAndLogThatWereNeverCommitted) {
  write("tasks/prd.json", R"({"userStories": [{"id": "US-001", "title": "Log in", "status": "in_progress"}]})");
  write("tasks/guardrails.md", "Never touch the schema.\n");
  write("tasks/activity.log", "");
  environment["STALE_SECONDS"] = "900";
  EXPECT_TRUE(exits(ralph({"auto", "user-auth", "--multi-agent"}), 0));
  EXPECT_THAT(prompt("US-001"), HasSubstr("Never touch the schema."));
  const fs::path feature = root / "project-ralph-user-auth";
  EXPECT_EQ(json_at(read(feature / "tasks/prd.json"), "/userStories/0/status"), "done");
  EXPECT_THAT(read(feature / "tasks/activity.log"), testing::AllOf(HasSubstr("[reset]"), HasSubstr("[completed]")));
}

TEST_F(OtherRunners, AWrapperScriptRunsWhetherOrNotItIsCommitted) {
  commit_file("prd.json", k_two_stories);
  write_script("tools/agent-wrapper.sh", R"(PROMPT=$(cat); echo "$0" >"$RALPH_TASK_ID.txt"
    echo '<promise>COMPLETE</promise>')");
  EXPECT_TRUE(exits(ralph({"./tools/agent-wrapper.sh", "1"}), 3));
  EXPECT_EQ(read("US-002.txt"), (project / "tools/agent-wrapper.sh").string() + "\n");
  commit_all();
  EXPECT_TRUE(exits(try_sh("cd tools; " RALPH_BUILD_DIR "/bin/ralph ./agent-wrapper.sh --worktree"), 0));
  EXPECT_THAT(read("US-001.txt"), Not(HasSubstr((project / "tools").string())));
}

TEST_F(OtherRunners, ExitStatusesTellALimitFromTheEndAndFromNothingToDo) {
  write("PRD.md", "## Phase 1: Core Features\n\n- [ ] Add user authentication\n- [ ] Create database schema\n");
  write("progress.txt", "");
  environment["GIT_AUTHOR_NAME"] = "Build Bot";
  EXPECT_TRUE(exits(ralph({"--verbose", "--max-iterations", "1"}), 3));
  EXPECT_TRUE(exits(ralph({"--fast", "--parallel", "--max-parallel", "5"}), 0));
  EXPECT_TRUE(exits(ralph({}), 2));
  EXPECT_EQ(count_of(read("PRD.md"), "- [x]"), 2U);
  EXPECT_EQ(git("log -2 --format=%an"), "Build Bot\nBuild Bot");
}

using FreshClone = Scenario;

TEST_F(FreshClone, IsToldOnceThatItsPackagesAreMissing) {
  write("package.json", R"({"scripts": {"lint": "eslint ."}, "devDependencies": {"eslint": "9"}})");
  write("package-lock.json", "{}");
  write(".gitignore", "node_modules\n");
  backlog({"a", "b", "c"});
  write_script(bin / "npm", "test -d node_modules");
  claude();
  EXPECT_TRUE(exits(ralph({"doctor"}), 0, {"Run `npm ci"}));
  EXPECT_EQ(count_of(ralph({"2"}).text(), "Run `npm ci"), 1U);
  write("node_modules/eslint/package.json", "{}");
  EXPECT_THAT(ralph({}).text(), Not(HasSubstr("Run `npm ci")));
  EXPECT_EQ(landed(), (Lines{"a", "b", "c"}));
}

using Cleaning = Scenario;

TEST_F(Cleaning, RemovesFinishedPlansAndAsksAboutBrowserLogins) {
  const fs::path finished = ".git/ralph/plans/20260101-120000-99999999";
  const fs::path running = ".git/ralph/plans/20260101-120000-" + std::to_string(getpid());
  const fs::path login = ".git/ralph/browser/slot-1/context-admin/storageState.json";
  for (const fs::path& file : {finished / "prd.json", running / "prd.json", login}) {
    write(file, "{}");
  }
  EXPECT_TRUE(exits(ralph({"clean", "--dry-run", "--yes"}), 0, {"of 1 plan", "1 browser context"}));
  EXPECT_TRUE(exists(finished));
  EXPECT_TRUE(exits(ralph({"clean"}), 0, {"Kept the folder", "logins"}));
  EXPECT_FALSE(exists(finished));
  EXPECT_TRUE(exists(login));
  EXPECT_TRUE(exits(ralph({"clean", "--yes"}), 0));
  EXPECT_FALSE(exists(login));
  EXPECT_TRUE(exists(running));
}

}  // namespace
}  // namespace ralph::e2e
