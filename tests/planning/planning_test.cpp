#include <csignal>

#include "cli/slash_commands.hpp"
#include "scenario.hpp"

namespace ralph::e2e {
namespace {

std::string story(const std::string& id, const std::string& more = "") {
  return R"({"id": ")" + id + R"(", "title": "Make )" + id + R"(", "acceptanceCriteria": ["It exists"], "size": "S", )"
         + R"("files": [")" + id + R"(.txt"], )" + more + R"("passes": false})";
}

std::string backlog_of(const std::string& stories, const std::string& branch = "ralph/greet") {
  return R"({"branchName": ")" + branch + R"(", "userStories": [)" + stories + "]}\n";
}

const std::string k_good_backlog = backlog_of(story("a") + ",\n" + story("b", R"("dependsOn": ["a"], )"));

class Planning : public Scenario {
protected:
  Planning() {
    write(scratch / "good.json", k_good_backlog);
    planner("deliver good.json");
  }

  // `deliver FILE` writes a PRD and that backlog where the prompt asks for them.
  void planner(const std::string& body) const {
    agent(R"sh([ "$role" = plan ] || { work; claim; exit; }
prd=$(sed -n 's/.*Write the PRD to `\([^`]*\)`.*/\1/p' "$prompt")
json=$(sed -n 's/.*Write the backlog to `\([^`]*\)`.*/\1/p' "$prompt")
deliver() { mkdir -p tasks; [ -z "$prd" ] || echo '# The PRD' >"$prd"; cp "$SCRATCH/$1" "$json"; claim; }
)sh" + body);
  }

  Result plan(const std::string& word = "Greet people") { return ralph({"plan", word, "--command", "agent"}); }

  Child& start_plan(Child::Streams streams, const std::string& option = "--no-sandbox") {
    return start({"plan", "Greet people", "--command", "agent", option}, streams);
  }

  std::string changes() { return git("status --porcelain --untracked-files=all"); }
  std::string copies() { return sh("ls \"$TMPDIR\" | grep ralph-plan || true"); }
};

TEST_F(Planning, WritesABacklogThatARunFinishes) {
  const Result planned = plan();
  EXPECT_TRUE(exits(planned, 0, {"b  Make b  (after a)", "Wrote prd.json", "lands on ralph/greet: ralph\n"}));
  EXPECT_EQ(changes(), "?? prd.json\n?? tasks/prd-greet-people.md");
  EXPECT_EQ(read("prd.json"), k_good_backlog);
  EXPECT_EQ(copies(), "");
  EXPECT_FALSE(exists(".git/ralph/runs"));

  const size_t commit = planned.output.find("git add");
  sh(planned.output.substr(commit, planned.output.find('\n', commit) - commit));
  EXPECT_TRUE(exits(run(), 0));
  EXPECT_EQ(landed(), (Lines{"a", "b"}));
  EXPECT_TRUE(is_tidy("ralph/greet"));
}

TEST_F(Planning, ShowsUncommittedWorkToTheAgentAndKeepsNothingElseOfItsWork) {
  commit_file("deleted", "x");
  commit_file(".gitignore", ".env\n");
  sh("echo edited >README.md; echo new >notes; echo secret >.env; rm deleted; ln -s nowhere link; git add notes");
  const std::string before = changes();
  const std::string refs = git("for-each-ref");
  planner(R"(cat README.md notes >"$SCRATCH/seen"; LC_ALL=C ls -A >>"$SCRATCH/seen"
echo damage >README.md; git checkout -qb stray; git commit -qam Stray; git push -q origin stray; deliver good.json)");
  EXPECT_TRUE(exits(plan(), 0));
  EXPECT_EQ(read(scratch / "seen"), "edited\nnew\n.git\n.gitignore\nREADME.md\nlink\nnotes\n");
  sh("rm -r prd.json tasks");
  EXPECT_EQ(changes(), before);
  EXPECT_EQ(read("README.md"), "edited\n");
  EXPECT_EQ(git("for-each-ref"), refs);
}

TEST_F(Planning, ConfinesTheAgent) {
  if (!add_sandbox()) {
    GTEST_SKIP() << "bubblewrap does not work here";
  }
  planner("touch '" + project.string() + "/stray' '" + project.string() + "/.git/stray'; deliver good.json");
  EXPECT_TRUE(exits(plan(), 0));
  EXPECT_FALSE(exists("stray"));
  EXPECT_FALSE(exists(".git/stray"));
}

TEST_F(Planning, WorksBeforeTheFirstCommit) {
  sh("rm -rf .git; git init -q");
  EXPECT_TRUE(exits(plan(), 0));
  EXPECT_EQ(read("prd.json"), k_good_backlog);
}

TEST_F(Planning, WorksInAWorktreeOfAShallowCloneWithASubmodule) {
  git("clone -q . ../library && git submodule -q add \"$PWD/../library\" library && git commit -qm Library");
  git("clone -q --depth 1 \"file://$PWD\" ../shallow && git -C ../shallow worktree add -q --detach ../linked");
  project = root / "linked";
  git("submodule -q update --init");
  planner(R"(cat library/README.md >"$SCRATCH/seen"; git log --format=%s >>"$SCRATCH/seen"; deliver good.json)");
  EXPECT_TRUE(exits(plan(), 0));
  EXPECT_EQ(read(scratch / "seen"), "A project\nLibrary\n");
}

TEST_F(Planning, OverwritesNothing) {
  backlog({"old"});
  commit_file("tasks/prd-greet-people.md", "mine");
  planner("echo meanwhile >'" + project.string() + "/'$json; deliver good.json");
  EXPECT_TRUE(exits(plan(), 0, {"ralph --prd tasks/prd-greet-people-2-2.json"}));
  EXPECT_EQ(read("tasks/prd-greet-people.md"), "mine");
  EXPECT_EQ(read("tasks/prd-greet-people-2.md"), "# The PRD\n");
  EXPECT_EQ(read("tasks/prd-greet-people-2.json"), "meanwhile\n");
  EXPECT_EQ(read("tasks/prd-greet-people-2-2.json"), k_good_backlog);
}

TEST_F(Planning, ConvertsAPrd) {
  commit_file("PRD.md", "# Greeting\n\n- [ ] Say hello in {{language}}\n");
  EXPECT_TRUE(exits(plan("PRD.md"), 0, {": ralph\n"}));
  EXPECT_THAT(prompt("", 1, "plan"), HasSubstr("Say hello in {{language}}"));
  EXPECT_EQ(changes(), "?? prd.json");
}

TEST_F(Planning, ReturnsAnInvalidBacklogForRepair) {
  git("branch old");
  write(scratch / "1", backlog_of(story("a", R"("dependsOn": ["ghost"], )")));
  write(scratch / "2", backlog_of(R"({"id": "a", "title": "Vague", "passes": false})", "old"));
  write(scratch / "3", k_good_backlog);
  planner("deliver $attempt");
  EXPECT_TRUE(exits(plan(), 0, {"goes back for repair"}));
  EXPECT_THAT(prompt("", 2, "plan"), HasSubstr("ghost"));
  for (const char* problem : {"a has no `acceptanceCriteria`", "a has no `files`", "a needs a `size`", "`old` is"}) {
    EXPECT_THAT(prompt("", 3, "plan"), HasSubstr(problem));
  }
  EXPECT_EQ(read("prd.json"), k_good_backlog);
}

TEST_F(Planning, GivesUpAndKeepsTheDraftOutOfTheProject) {
  write(scratch / "bad.json", "{\"userStories\": [");
  planner("deliver bad.json");
  EXPECT_TRUE(exits(plan(), 1, {"no usable plan after 3 attempts", "prd.json:1"}));
  EXPECT_EQ(changes(), "");
  EXPECT_EQ(sh("cat .git/ralph/plans/*/draft/tasks/*.md"), "# The PRD");
}

TEST_F(Planning, TakesNeitherAClaimNorALinkForAPlan) {
  planner(R"(ln -sf "$SCRATCH/good.json" prd.json; claim)");
  EXPECT_TRUE(exits(plan(), 1, {"prd.json was not written"}));
  EXPECT_EQ(changes(), "");
}

TEST_F(Planning, StopsWhenTheAgentIsBlocked) {
  planner("echo 'RALPH: BLOCKED that is no idea'");
  EXPECT_TRUE(exits(plan(), 1, {"that is no idea"}));
  EXPECT_EQ(calls().size(), 1U);
}

TEST_F(Planning, StopsAtTheBudget) {
  claude("cost=2; claim");
  EXPECT_TRUE(exits(ralph({"plan", "Greet people", "--max-cost", "1"}), 3, {"budget", "$2.00"}));
  EXPECT_EQ(calls().size(), 1U);
}

TEST_F(Planning, RefusesBadRequestsBeforeAnyAgent) {
  write("binary.md", std::string("a\0b", 3));
  EXPECT_TRUE(exits(plan("missing.md"), 1, {"there is no file missing.md"}));
  EXPECT_TRUE(exits(plan("binary.md"), 1, {"not UTF-8"}));
  EXPECT_TRUE(exits(plan(" "), 1, {"nothing to plan"}));
  EXPECT_TRUE(calls().empty());
}

TEST_F(Planning, AsksOnATerminalAndPassesTheAnswersOn) {
  planner(R"([ -z "$json" ] || { deliver good.json; exit; }
printf '? Language?\n- English\n- Dutch\n? Tone?\n- Warm\n- Cool\n? To whom?\n- All\n? No options\n' >ralph-questions.txt
echo 'There is only a README.'; claim)");
  Child& child = start_plan(Child::Streams::terminal);
  child.wait_for("b) Dutch");
  child.type("z\nB\n\nonly to guests\n");
  EXPECT_TRUE(exits(child.finish(), 0, {"3 of 3. To whom?"}));
  for (const char* piece : {"Answer: Dutch", "Answer: Warm", "Answer: only to guests", "There is only a README."}) {
    EXPECT_THAT(prompt("", 1, "plan"), HasSubstr(piece));
  }
  EXPECT_FALSE(exists("ralph-questions.txt"));
}

TEST_F(Planning, AsksNothingWithYes) {
  EXPECT_TRUE(exits(start_plan(Child::Streams::terminal, "--yes").finish(), 0));
  EXPECT_EQ(calls().size(), 1U);
}

TEST_F(Planning, LeavesNothingBehindWhenInterrupted) {
  planner("deliver good.json; mark working; await never");
  Child& child = start_plan(Child::Streams::files);
  await("working");
  child.signal(SIGINT);
  EXPECT_TRUE(exits(child.finish(), 130));
  EXPECT_EQ(sh("cat .git/ralph/plans/*/draft/tasks/*.md"), "# The PRD");
  EXPECT_EQ(changes(), "");
  EXPECT_EQ(copies(), "");
}

TEST_F(Planning, LeavesARunInTheSameCheckoutAlone) {
  backlog({"a"});
  write_script(bin / "slow", "mark working; await planned; echo a >a.txt; echo 'RALPH: DONE'");
  Child& running = start({"--command", "slow", "--worktree"});
  await("working");
  EXPECT_TRUE(exits(plan(), 0));
  EXPECT_TRUE(exits(ralph({"pause"}), 0));
  await_event("steered");
  EXPECT_TRUE(exits(ralph({"resume"}), 0));
  mark("planned");
  EXPECT_TRUE(exits(running.finish(), 0));
}

TEST_F(Planning, SlashCommandsShareThePromptsRulesAndOverwriteNothing) {
  write(".claude/commands/ralph.md", "mine");
  EXPECT_EQ(install_slash_commands(project),
            (Lines{".claude/commands/frontend-design.md", ".claude/commands/overview.md",
                   ".claude/commands/prd-to-json.md", ".claude/commands/prd.md"}));
  EXPECT_EQ(read(".claude/commands/ralph.md"), "mine");
  EXPECT_EQ(install_slash_commands(project), Lines());

  const std::string command = read(".claude/commands/prd-to-json.md");
  const std::string rules = command.substr(command.find("## What makes a good story"));
  EXPECT_TRUE(exits(plan(), 0));
  EXPECT_THAT(prompt("", 1, "plan"), HasSubstr(rules));
}

TEST_F(Planning, ThePromptsExampleIsAValidBacklog) {
  planner(R"(sed -n '/^```json$/,/^```$/p' "$prompt" | grep -v '```' >"$SCRATCH/example"; deliver example)");
  EXPECT_TRUE(exits(plan(), 0, {"Export one invoice as CSV"}));
}

}  // namespace
}  // namespace ralph::e2e
