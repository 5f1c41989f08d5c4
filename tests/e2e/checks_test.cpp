// Which checks run, when one is excused, and what may be committed.
#include "scenario.hpp"

namespace ralph::e2e {

class Checks : public Scenario {
protected:
  Checks() {
    write_script(bin / "npm", R"(echo "$2" >>"$SCRATCH/npm"; sh "./$2.sh")");
    backlog({"a", "b"});
    agent();
  }

  void detect(const std::string& test) {
    write("test.sh", test + "\n");
    write("lint.sh", "true\n");
    commit_file("package.json", R"({"scripts": {"test": "sh test.sh", "lint": "sh lint.sh"}})");
  }
};

TEST_F(Checks, OptionsWinOverSettingsAndSettingsOverDetection) {
  detect("true");
  const auto planned = [&](Lines options) {
    options.insert(options.end(), {"--dry-run", "--json"});
    return json_at(run(options).output, "/checks");
  };
  EXPECT_EQ(planned({}), R"(["npm run lint","CI=true npm run test"])");
  EXPECT_EQ(planned({"--no-tests"}), R"(["npm run lint"])");
  EXPECT_EQ(planned({"--fast"}), "[]");
  write(".ralph/config.yaml", "checks: {lint: one, test: two}\n");
  EXPECT_EQ(planned({"--no-lint"}), R"(["two"])");
  EXPECT_EQ(planned({"--check", "three", "--check", "four"}), R"(["three","four"])");
}

TEST_F(Checks, QualityGatesAndVerifyRunToo) {
  commit_file("prd.json", R"({"qualityGates": ["true && mark gate"],
    "stories": [{"id": "a", "title": "A", "status": "open", "verify": "mark verify && false"}]})");
  EXPECT_TRUE(exits(run({"--check", "mark named", "--max-retries", "0"}), 1));
  EXPECT_TRUE(exists(scratch / "gate") && exists(scratch / "verify") && exists(scratch / "named"));
}

TEST_F(Checks, ANamedCheckIsNeverExcused) {
  EXPECT_TRUE(exits(run({"--check", "false", "--max-retries", "0"}), 1));
  EXPECT_THAT(landed(), testing::IsEmpty());
}

TEST_F(Checks, ADetectedCheckIsExcusedUntilItHasPassed) {
  backlog({"a", "b", "c"});
  detect("test -e b.txt && test ! -e c.txt");
  EXPECT_TRUE(exits(run({"--max-retries", "0"}), 1, {"not held against"}));
  EXPECT_EQ(landed(), (Lines{"a", "b"}));
}

TEST_F(Checks, WorkThatOnlyAnExcusedCheckSawIsReportedAsUnchecked) {
  detect("false");
  EXPECT_TRUE(exits(run({"--no-lint"}), 0, {"No passing check covered 2"}));
}

TEST_F(Checks, ADetectedCheckThatTheTaskBreaksFailsIt) {
  detect("test ! -e a.txt");
  EXPECT_TRUE(exits(run({"--max-retries", "0", "--worktree"}), 1));
  EXPECT_EQ(landed(), Lines{"b"});
}

TEST_F(Checks, ACheckThatATaskAddsMustPass) {
  agent(R"(echo '{"scripts": {"test": "x"}}' >package.json; echo false >test.sh; claim)");
  EXPECT_TRUE(exits(run({"--task", "a", "--max-retries", "0"}), 1, {"npm run test"}));
}

TEST_F(Checks, RemovingTheManifestDoesNotDropItsCheck) {
  detect("test ! -e a.txt");
  agent(R"(if [ "$role" = review ]; then echo 'RALPH: APPROVE'; else rm package.json; work; claim; fi)");
  EXPECT_TRUE(exits(run({"--task", "a", "--max-retries", "0"}), 1, {"npm run test"}));
}

TEST_F(Checks, WhatChecksLeaveBehindIsNotCommitted) {
  EXPECT_TRUE(exits(run({"--check", "touch coverage.out; echo more >>README.md"}), 0));
  EXPECT_EQ(git("diff --name-only HEAD~2"), "a.txt\nb.txt\nprogress.txt\ntasks.yaml");
  EXPECT_TRUE(is_tidy());
}

TEST_F(Checks, IgnoredFilesStayFromTaskToTask) {
  commit_file(".gitignore", "cache/\n");
  agent(R"(mkdir -p cache; touch "cache/$id"; work; claim)");
  EXPECT_TRUE(exits(run({"--check", "test -e cache/a"}), 0));
  EXPECT_EQ(git("ls-files cache"), "");
}

class Guards : public Scenario {
protected:
  Guards() { backlog({"a"}); }

  void expect_refused(const std::string& action, const std::string& path, const std::string& reason) {
    agent("work; " + action + "; claim");
    EXPECT_TRUE(exits(run({"--max-retries", "0"}), 1, {path, reason}));
    EXPECT_EQ(git("log --branches --format=%h -- " + path), "");
    EXPECT_EQ(git("show ralph/failed/a:a.txt"), "a");
    EXPECT_TRUE(is_tidy());
  }
};

TEST_F(Guards, RefuseAnEnvFileEvenIfTheAgentCommittedIt) {
  expect_refused("echo KEY=1 >.env; git add -A; git commit -qm Oops", ".env", "secrets");
}

TEST_F(Guards, RefuseAPrivateKey) {
  expect_refused("echo '-----BEGIN OPENSSH PRIVATE KEY-----' >deploy", "deploy", "private key");
}

TEST_F(Guards, RefuseADependencyFolder) {
  expect_refused("mkdir -p web/node_modules/x; touch web/node_modules/x/y", "web/node_modules", "dependencies");
}

TEST_F(Guards, RefuseAHugeFile) { expect_refused("head -c 53000000 /dev/zero >dump", "dump", "50 MB"); }

TEST_F(Guards, RefuseANestedRepository) {
  expect_refused("git init -q app; git -C app commit -q --allow-empty -m One", "app", "repository of its own");
}

TEST_F(Guards, IgnoringTheFileRepairsTheAttempt) {
  agent(R"(work; touch .env .env.example; [ "$attempt" = 1 ] || echo .env >.gitignore; claim)");
  EXPECT_TRUE(exits(run(), 0));
  EXPECT_THAT(prompt("a", 2), HasSubstr("`.env`"));
  EXPECT_EQ(git("ls-files '.env*'"), ".env.example");
  EXPECT_TRUE(exists(".env"));
}

TEST_F(Guards, ProtectedPathsCannotChangeOrMove) {
  write("migrations/001.sql", "one\n");
  commit_file(".ralph/config.yaml", "protect: [migrations/]\n");
  agent(R"(case $attempt in
    1) echo two >migrations/001.sql ;;
    2) git checkout HEAD migrations; git mv migrations moved ;;
    3) git mv moved migrations; work ;;
    esac; claim)");
  const Result result = run();
  EXPECT_TRUE(exits(result, 0));
  EXPECT_EQ(count_of(result.text(), "is protected"), 2U);
  EXPECT_EQ(read("migrations/001.sql"), "one\n");
}

TEST_F(Guards, AHookCannotSlipASecretIn) {
  write_script(".git/hooks/pre-commit", "git add -A");
  agent("work; touch .env; claim");
  EXPECT_TRUE(exits(run({"--max-retries", "0"}), 1));
  EXPECT_EQ(git("log --branches --format=%h -- .env"), "");
}

TEST_F(Guards, CanBeWaived) {
  agent("touch .env.test; claim");
  EXPECT_TRUE(exits(run({"--allow-commit", ".env.test"}), 0));
}

}  // namespace ralph::e2e
