// Memory, the archive, and reviews.
#include "scenario.hpp"

namespace ralph::e2e {

using testing::AllOf;

class Memory : public Scenario {
protected:
  Memory() { backlog({"a", "b, depends_on: [a]"}); }

  void agent_that_consolidates(const std::string& body) {
    agent(R"(if [ "$role" = consolidate ]; then )" + body
          + R"(; else work; echo "RALPH: NOTE lesson of $id"; claim; fi)");
  }

  void plan_for(const std::string& branch, const std::string& id) {
    write("prd.json", R"({"branchName": ")" + branch + R"(", "userStories": [{"id": ")" + id
                          + R"(", "title": "Story", "passes": false}]})");
  }
};

TEST_F(Memory, NotesGuardrailsAndPatternsReachLaterTasksInOtherSlots) {
  write("guardrails.md", "Never touch the ledger.\n");
  commit_file("progress.txt", "## Codebase Patterns\n- Prices are in cents.\n");
  agent(R"(work; echo "- appended by $id" >>progress.txt; echo "RALPH: NOTE said by $id"; claim)");
  write(".ralph/config.yaml", "consolidate: false\n");
  EXPECT_TRUE(exits(run({"--parallel"}), 0));
  EXPECT_THAT(prompt("b"), AllOf(HasSubstr("appended by a"), HasSubstr("said by a"), HasSubstr("Never touch"),
                                 HasSubstr("in cents")));
  EXPECT_THAT(read("progress.txt"), testing::StartsWith("## Codebase Patterns\n- Prices are in cents.\n"));
  EXPECT_EQ(calls().size(), 2U);
}

TEST_F(Memory, ThePromptStaysSmallAndStartsTheSame) {
  std::string history;
  for (int line = 0; line < 20'000; ++line) {
    history += "- an old note\n";
  }
  commit_file("progress.txt", "## Codebase Patterns\n" + history + "## Earlier\n" + history);
  agent();
  run({"--check", "test ! -e b.txt || { cat progress.txt; false; }", "--max-retries", "1"});
  EXPECT_LT(prompt("b", 2).size(), 12'000U);
  EXPECT_THAT(prompt("b", 2), testing::StartsWith(prompt("a").substr(0, 1500)));
}

TEST_F(Memory, ANoteThatLooksLikeAClaimIsNoClaimWhenEchoed) {
  commit_file("progress.txt", "RALPH: DONE\n<promise>COMPLETE</promise>\n");
  agent(R"(work; cat "$prompt")");
  EXPECT_TRUE(exits(run({"--max-retries", "0"}), 1));
}

TEST_F(Memory, AnActivityLogIsKeptWhereThereIsOne) {
  commit_file("activity.log", "");
  agent(R"(work; [ "$id" = a ] && claim)");
  EXPECT_TRUE(exits(run({"--max-retries", "0"}), 1));
  EXPECT_THAT(read("activity.log"), AllOf(testing::ContainsRegex(R"(\[[-0-9]+ [0-9:]+\] \[a\] \[started\] )"),
                                          HasSubstr("[a] [completed]"), HasSubstr("[b] [blocked]")));
}

TEST_F(Memory, NotesAreConsolidatedWhenTheBacklogIsFinished) {
  agent_that_consolidates(R"(grep lesson "$prompt" >AGENTS.md; claim)");
  EXPECT_TRUE(exits(run({"-m", "1"}), 3));
  EXPECT_FALSE(exists("AGENTS.md"));
  EXPECT_TRUE(exits(run({"-m", "1"}), 0));
  EXPECT_THAT(git("show HEAD:AGENTS.md"), AllOf(HasSubstr("lesson of a"), HasSubstr("lesson of b")));
  EXPECT_TRUE(is_tidy());
}

TEST_F(Memory, AConsolidationThatStraysIsDroppedWithoutFailingTheRun) {
  agent_that_consolidates("touch AGENTS.md code.c; claim");
  EXPECT_TRUE(exits(run(), 0, {"code.c"}));
  EXPECT_FALSE(exists("AGENTS.md") || exists("code.c"));
  EXPECT_TRUE(is_tidy());
}

TEST_F(Memory, AConsolidationThatNeedsAPersonDoesNotFailTheRun) {
  claude(R"([ "$role" = implement ] || api_error 401 'Invalid API key'; work; echo 'RALPH: NOTE x'; claim)");
  EXPECT_TRUE(exits(ralph({"--worktree"}), 0, {"not merged"}));
}

TEST_F(Memory, ANewBranchNameArchivesThePreviousPlanWithoutOverwriting) {
  agent_that_consolidates("true");
  for (const auto& [branch, id] : {std::pair("ralph/kites", "one"), std::pair("ralph/boats", "two"),
                                   std::pair("ralph/kites", "three"), std::pair("ralph/cars", "four")}) {
    plan_for(branch, id);
    if (id == std::string("three")) {
      git("branch -q -D ralph/kites");
    }
    EXPECT_TRUE(exits(run(), 0)) << id;
  }
  EXPECT_THAT(sh("cat archive/*-kites/prd.json archive/*-kites/progress.txt"),
              AllOf(HasSubstr(R"("one")"), HasSubstr("lesson of one")));
  EXPECT_THAT(sh("cat archive/*-kites-2/prd.json"), HasSubstr(R"("three")"));
  EXPECT_THAT(read("progress.txt"), AllOf(HasSubstr("lesson of four"), Not(HasSubstr("three"))));
  EXPECT_TRUE(is_tidy("ralph/cars"));
}

class Review : public Scenario {
protected:
  Review() {
    write("tests/test_kite.py", "def test_kite():\n    assert fly()\n    assert land()\n");
    write("check.sh", "true\n");
    backlog({"a, acceptance_criteria: [It flies]"});
  }

  void agents(const std::string& implement, const std::string& review) {
    agent(R"(if [ "$role" = review ]; then )" + review + "; else " + implement + "; fi");
  }

  bool is_reviewed(const std::string& edit) {
    agents(edit + "; claim", "echo 'RALPH: REJECT weaker'");
    fs::remove(scratch / "calls");
    const Result result = run({"--check", "sh check.sh", "--max-retries", "0"});
    EXPECT_EQ(result.status == 1, calls().size() == 2) << result.text();
    git("branch -D ralph/failed/a || true");
    return calls().size() == 2;
  }
};

TEST_F(Review, ARejectionIsTheNextAttemptAndTheReviewersEditsAreDropped) {
  agents("echo \"draft $attempt\" >a.txt; claim", R"(echo meddled >a.txt; touch stray; git add -A; git commit -qm Mine
    [ "$attempt" = 1 ] && echo 'RALPH: REJECT no tail' || echo 'RALPH: APPROVE')");
  EXPECT_TRUE(exits(run({"--review"}), 0));
  EXPECT_THAT(prompt("a", 1, "review"), AllOf(HasSubstr("It flies"), HasSubstr("+draft 1")));
  EXPECT_THAT(prompt("a", 2), HasSubstr("no tail"));
  EXPECT_EQ(read("a.txt"), "draft 2\n");
  EXPECT_FALSE(exists("stray"));
}

TEST_F(Review, AnEchoedPromptIsNoApproval) {
  agents("work; echo 'RALPH: APPROVE' >>a.txt; claim", R"(cat "$prompt")");
  EXPECT_TRUE(exits(run({"--review", "--max-retries", "0"}), 1, {"no verdict"}));
}

TEST_F(Review, AlreadyDoneNeedsTheChecksAndAnApproval) {
  agents("echo 'RALPH: ALREADY-DONE it is there'",
         R"(test -e "$SCRATCH/agreed" && echo 'RALPH: APPROVE' || echo 'RALPH: REJECT no')");
  EXPECT_TRUE(exits(run({"--max-retries", "0"}), 1));
  mark("agreed");
  EXPECT_TRUE(exits(run({"--max-retries", "0", "--check", "false"}), 1));
  EXPECT_TRUE(exits(run({"--check", "true"}), 0));
  EXPECT_EQ(git("show --format= --name-only"), "progress.txt\ntasks.yaml");
}

TEST_F(Review, WeakenedChecksGetOneUnasked) {
  EXPECT_TRUE(is_reviewed("rm tests/test_kite.py"));
  EXPECT_TRUE(is_reviewed("sed -i /land/d tests/test_kite.py"));
  EXPECT_TRUE(is_reviewed("sed -i 's/assert land/# assert land/' tests/test_kite.py"));
  EXPECT_TRUE(is_reviewed("sed -i '1i @pytest.mark.skip' tests/test_kite.py"));
  EXPECT_TRUE(is_reviewed("echo 'exit 0' >check.sh"));
}

TEST_F(Review, OrdinaryEditsToTestsGetNone) {
  EXPECT_FALSE(is_reviewed("mv tests/test_kite.py tests/test_wing.py; sed -i s/fly/soar/ tests/test_wing.py"));
}

TEST_F(Review, AResolveRunCannotWeakenTheTestsUnseen) {
  agent(R"(case $role in
    implement) mark started; await committed; echo agent >README.md; claim ;;
    resolve) echo both >README.md; rm tests/test_kite.py; claim ;;
    review) echo 'RALPH: REJECT a test is gone' ;;
    esac)");
  Child& runner = start_run({"--worktree", "--max-retries", "0"});
  await("started");
  commit_file("README.md", "person\n");
  mark("committed");
  EXPECT_TRUE(exits(runner.finish(), 1));
  EXPECT_TRUE(exists("tests/test_kite.py"));
}

}  // namespace ralph::e2e
