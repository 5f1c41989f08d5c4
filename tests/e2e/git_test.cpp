// Git's features that a runner could skip without noticing, and what agents do with git.
#include "scenario.hpp"

namespace ralph::e2e {

// Each case runs in the checkout and in a worktree.
class Git : public Scenario, public testing::WithParamInterface<std::string> {
protected:
  Git() { backlog({"a"}); }

  Result run_there(Lines options = {}) {
    options.push_back("--" + GetParam());
    return run(options);
  }

  void expect_one_commit_with(const Lines& files) {
    Lines changed = lines_of(git("show --format= --name-only main"));
    std::erase(changed, "progress.txt");
    std::erase(changed, "tasks.yaml");
    EXPECT_EQ(changed, files);
    EXPECT_EQ(git("log -2 --format=%s main"), "feat: a - Task a\nPrepare");
    EXPECT_TRUE(is_tidy());
  }

  void add_submodule() {
    sh("git init -q ../library; cd ../library; echo one >library.txt; git add -A; git commit -qm One");
    git("submodule -q add \"$PWD/../library\" library");
    commit_all();
  }

  void add_remote() { git("init -q --bare \"$SCRATCH/remote\"; git remote add origin \"$SCRATCH/remote\""); }
};

INSTANTIATE_TEST_SUITE_P(, Git, testing::Values("no-worktree", "worktree"),
                         [](const auto& test) { return test.param == "worktree" ? "InAWorktree" : "InTheCheckout"; });

TEST_P(Git, ARejectingHookFailsTheAttemptAndIsQuoted) {
  write_script(".git/hooks/pre-commit", "test -e fixed.txt || { echo 'needs the fix'; exit 1; }");
  write_script(".git/hooks/commit-msg", R"(echo 'Change-Id: I123' >>"$1")");
  agent(R"(work; [ "$attempt" = 1 ] || touch fixed.txt; claim)");
  EXPECT_TRUE(exits(run_there(), 0, {"hooks"}));
  EXPECT_THAT(prompt("a", 2), HasSubstr("needs the fix"));
  EXPECT_THAT(git("log -1 --format=%B"), HasSubstr("Change-Id: I123"));
  expect_one_commit_with({"a.txt", "fixed.txt"});
}

TEST_P(Git, WhatAFormattingHookWritesIsCheckedAndLands) {
  write_script(".githooks/pre-commit", "echo formatted >a.txt; git add a.txt");
  commit_all();
  git("config core.hooksPath .githooks");
  agent();
  EXPECT_TRUE(exits(run_there({"--check", "grep formatted a.txt"}), 0));
  EXPECT_EQ(read("a.txt"), "formatted\n");
  expect_one_commit_with({"a.txt"});
}

TEST_P(Git, GeneratedHooksRunAndWorkSetAsideSkipsThem) {
  write_script(".husky/_/pre-commit", "echo 'husky says no'; exit 1");
  write(".husky/_/.gitignore", "*\n");
  git("config core.hooksPath .husky/_");
  agent();
  EXPECT_TRUE(exits(run_there({"--max-retries", "0"}), 1, {"hooks"}));
  EXPECT_EQ(git("show ralph/failed/a:a.txt"), "a");
  EXPECT_TRUE(is_tidy());
}

TEST_P(Git, AHookThatHangsRunsOutOfTime) {
  write_script(".git/hooks/pre-commit", "sleep 600");
  agent();
  EXPECT_TRUE(exits(run_there({"--max-retries", "0", "--check-timeout", "0.2"}), 1, {"ran out of time"}));
  EXPECT_TRUE(is_tidy());
}

TEST_P(Git, TheCommitIsSigned) {
  if (!add_tool("ssh-keygen") || try_sh("ssh-keygen -q -t ed25519 -N '' -f ~/key").status != 0) {
    GTEST_SKIP() << "ssh-keygen does not work here";
  }
  sh(R"sh(echo "test@example.invalid $(cat ~/key.pub)" >~/signers
    git config gpg.format ssh; git config user.signingKey ~/key; git config commit.gpgSign true
    git config gpg.ssh.allowedSignersFile ~/signers)sh");
  agent();
  EXPECT_TRUE(exits(run_there(), 0));
  EXPECT_EQ(git("log -1 --format=%G?"), "G");
  EXPECT_TRUE(exits(ralph({"undo", "a"}), 0));
  EXPECT_EQ(git("log -1 --format=%G?"), "G");
}

TEST_P(Git, SigningThatFailsStopsTheRunAndKeepsTheWork) {
  git("config commit.gpgSign true; git config gpg.program false");
  agent();
  EXPECT_TRUE(exits(run_there(), 1, {"sign"}));
  EXPECT_TRUE(is_tidy());
  git("config commit.gpgSign false");
  EXPECT_TRUE(exits(run_there(), 0));
  EXPECT_EQ(calls(), Lines{"implement a 1"});
}

TEST_P(Git, LargeFilesGoThroughLfs) {
  if (!add_tool("git-lfs")) {
    GTEST_SKIP() << "git-lfs is not installed";
  }
  sh("git lfs install --local; git lfs track '*.bin'; echo old >old.bin");
  commit_all();
  agent("cat old.bin >new.bin; claim");
  EXPECT_TRUE(exits(run_there({"--check", "grep -x old new.bin"}), 0));
  EXPECT_THAT(git("show main:new.bin"), HasSubstr("oid sha256:"));
  EXPECT_EQ(read("new.bin"), "old\n");
  expect_one_commit_with({"new.bin"});
}

TEST_P(Git, ASparseCheckoutStaysSparseAndLosesNothing) {
  write("far/away.txt", "away\n");
  commit_file("near/by.txt", "by\n");
  git("sparse-checkout set near");
  agent("echo new >near/new.txt; claim");
  EXPECT_TRUE(exits(run_there(), 0));
  EXPECT_FALSE(exists("far"));
  expect_one_commit_with({"near/new.txt"});
}

TEST_P(Git, ANewFolderOutsideTheSparseConeLands) {
  commit_file("near/by.txt", "by\n");
  git("sparse-checkout set near");
  agent("mkdir -p docs; echo new >docs/new.txt; claim");
  EXPECT_TRUE(exits(run_there(), 0));
  expect_one_commit_with({"docs/new.txt"});
}

TEST_P(Git, SubmodulesArePresent) {
  add_submodule();
  agent("cp library/library.txt a.txt && claim");
  EXPECT_TRUE(exits(run_there({"--check", "test -e library/library.txt"}), 0));
  expect_one_commit_with({"a.txt"});
}

TEST_P(Git, AnEditInsideASubmoduleFailsTheAttempt) {
  add_submodule();
  agent("work; echo two >library/library.txt; claim");
  EXPECT_TRUE(exits(run_there({"--max-retries", "0"}), 1, {"submodule"}));
  EXPECT_TRUE(is_tidy());
}

TEST_P(Git, ASymlinkedTaskFileKeepsItsLinkAndMode) {
  sh("mkdir plans; mv tasks.yaml plans/real.yaml; chmod 755 plans/real.yaml; ln -s plans/real.yaml tasks.yaml");
  commit_all();
  agent();
  EXPECT_TRUE(exits(run_there(), 0));
  EXPECT_TRUE(fs::is_symlink(project / "tasks.yaml"));
  EXPECT_THAT(git("ls-tree main plans/real.yaml"), testing::StartsWith("100755"));
  EXPECT_THAT(read("plans/real.yaml"), HasSubstr("completed: true"));
  expect_one_commit_with({"a.txt", "plans/real.yaml"});
}

TEST_P(Git, ATaskFileLinkedFromOutsideIsTickedThere) {
  sh("mv tasks.yaml ~/tasks.yaml; ln -s ~/tasks.yaml tasks.yaml");
  commit_all();
  agent();
  EXPECT_TRUE(exits(run_there(), 0));
  EXPECT_THAT(read(home / "tasks.yaml"), HasSubstr("completed: true"));
  expect_one_commit_with({"a.txt"});
}

TEST_P(Git, AnIgnoredTaskFileIsTickedInPlace) {
  git("rm -q --cached tasks.yaml");
  commit_file(".gitignore", "tasks.yaml\nprogress.txt\n");
  agent();
  EXPECT_TRUE(exits(run_there(), 0));
  EXPECT_EQ(git("show --format= --name-only"), "a.txt");
  EXPECT_EQ(done_tasks(), Lines{"a"});
}

TEST_P(Git, ATaskFileThatWasNeverCommittedLandsWithTheFirstTick) {
  git("rm -q --cached tasks.yaml; git commit -qm Prepare");
  agent();
  EXPECT_TRUE(exits(run_there(), 0));
  EXPECT_THAT(git("show main:tasks.yaml"), HasSubstr("completed: true"));
  EXPECT_TRUE(is_tidy());
}

TEST_P(Git, LineEndingsThatGitConvertsAreKept) {
  sh("git config core.autocrlf true; rm tasks.yaml README.md; git checkout -q .");
  agent();
  EXPECT_TRUE(exits(run_there(), 0));
  EXPECT_THAT(read("tasks.yaml"), HasSubstr("true}\r\n"));
  EXPECT_TRUE(is_tidy());
}

TEST_P(Git, AnAgentsCommitsAreFoldedIn) {
  agent("work; git add -A; git commit -qm One; echo b >b.txt; git add -A; git commit -qm Two; echo c >c.txt; claim");
  EXPECT_TRUE(exits(run_there(), 0));
  expect_one_commit_with({"a.txt", "b.txt", "c.txt"});
}

TEST_P(Git, CommitsOnABranchThatTheAgentLeftAreFoldedIn) {
  agent("git switch -qc side; work; git add -A; git commit -qm Side; git switch -q -; echo b >b.txt; claim");
  EXPECT_TRUE(exits(run_there(), 0));
  expect_one_commit_with({"a.txt", "b.txt"});
}

TEST_P(Git, CommitsOnADetachedHeadAreFoldedIn) {
  agent("git switch -q --detach; work; git add -A; git commit -qm Loose; claim");
  EXPECT_TRUE(exits(run_there(), 0));
  expect_one_commit_with({"a.txt"});
}

TEST_P(Git, AnAmendedCommitLeavesHistoryAlone) {
  const std::string before = git("rev-parse HEAD");
  agent("work; git add -A; git commit -q --amend -m Rewritten; claim");
  EXPECT_TRUE(exits(run_there(), 0));
  EXPECT_EQ(git("rev-parse HEAD^"), before);
  expect_one_commit_with({"a.txt"});
}

TEST_P(Git, AnAgentsCommitNeverStaysOnTheTarget) {
  const std::string before = git("rev-parse main");
  agent("git checkout -q --ignore-other-worktrees main; work; git add -A; git commit -qm Unchecked; claim");
  EXPECT_TRUE(exits(run_there({"--check", "false", "--max-retries", "0"}), 1));
  EXPECT_EQ(git("rev-parse main"), before);
  EXPECT_EQ(git("show ralph/failed/a:a.txt"), "a");
  EXPECT_TRUE(is_tidy());
}

TEST_P(Git, AnUnfinishedRebaseLandsNoMarkers) {
  sh("git switch -qc other; echo theirs >README.md; git commit -qam Theirs; git switch -q main");
  agent(R"(echo ours >README.md; [ "$attempt" != 1 ] || { git commit -qam Ours; git rebase other; }; claim)");
  EXPECT_TRUE(exits(run_there(), 0));
  EXPECT_EQ(git("show main:README.md"), "ours");
  expect_one_commit_with({"README.md"});
}

TEST_P(Git, AnAgentsPushIsRefused) {
  add_remote();
  agent("work; git add -A; git commit -qm One; git push origin HEAD:main || git push origin HEAD:refs/heads/x; claim");
  EXPECT_TRUE(exits(run_there(), 0));
  EXPECT_EQ(git("ls-remote origin"), "");
}

TEST_P(Git, AnAgentCanFetchFromARemoteThatHasAPushAddress) {
  add_remote();
  git("push -q origin main; git config remote.origin.pushUrl \"$SCRATCH/remote\"");
  agent("git push origin HEAD:refs/heads/x; git fetch origin && work && claim");
  EXPECT_TRUE(exits(run_there({"--max-retries", "0"}), 0));
  EXPECT_EQ(lines_of(git("ls-remote --heads origin")).size(), 1U);
}

TEST_P(Git, ThePersonsStashAndIgnoredFilesAreLeftAlone) {
  commit_file(".gitignore", "local.db\n");
  sh("echo precious >local.db; echo stashed >README.md; git stash -q");
  agent("work; rm .gitignore; git add -A; git commit -qm All; claim");
  EXPECT_TRUE(exits(run_there({"--check", "false", "--max-retries", "0"}), 1));
  EXPECT_EQ(read("local.db"), "precious\n");
  EXPECT_EQ(git("show stash:README.md"), "stashed");
}

TEST_P(Git, LocalEditsThatGitIsToldToOverlookAreKept) {
  write("assumed.conf", "shared\n");
  commit_file("skipped.conf", "shared\n");
  sh(R"(git update-index --assume-unchanged assumed.conf; git update-index --skip-worktree skipped.conf
    echo mine | tee assumed.conf >skipped.conf)");
  agent();
  EXPECT_TRUE(exits(run_there({"--check", "false", "--max-retries", "0"}), 1));
  EXPECT_EQ(read("assumed.conf") + read("skipped.conf"), "mine\nmine\n");
}

TEST_P(Git, EditsInASubmoduleThatGitIsToldToOverlookAreKept) {
  add_submodule();
  git("config submodule.library.ignore dirty");
  write("library/library.txt", "mine\n");
  agent();
  run_there({"--max-retries", "0"});
  EXPECT_EQ(read("library/library.txt"), "mine\n");
}

TEST_P(Git, ThePersonsEmptyFoldersAreKept) {
  fs::create_directory(project / "uploads");
  agent();
  EXPECT_TRUE(exits(run_there({"--check", "touch leftover"}), 0));
  EXPECT_TRUE(exists("uploads"));
}

TEST_P(Git, AnAgentThatCleansEverythingCannotRemoveAnIgnoredBacklog) {
  git("rm -q --cached tasks.yaml");
  commit_file(".gitignore", "tasks.yaml\n");
  agent("git clean -qfdx; work; claim");
  EXPECT_TRUE(exits(run_there(), 0));
  EXPECT_EQ(done_tasks(), Lines{"a"});
}

TEST_P(Git, AnAgentThatResetsToAnOlderCommitRevertsNothing) {
  commit_file("earlier.txt", "landed before\n");
  agent("git reset -q --hard HEAD^; work; claim");
  run_there({"--max-retries", "0"});
  EXPECT_EQ(git("show main:earlier.txt"), "landed before");
}

TEST_P(Git, OddFileNamesModesAndDeletionsLand) {
  agent(R"sh(rm README.md; mkdir README.md; touch README.md/in ./-rf '*' 'a b' "$(printf 'new\nline')" ':(top)x'
    chmod +x ./-rf; ln -s nowhere link; claim)sh");
  EXPECT_TRUE(exits(run_there(), 0));
  EXPECT_EQ(lines_of(git("ls-files")).size(), 9U);
  EXPECT_THAT(git("ls-tree main -- -rf"), testing::StartsWith("100755"));
  EXPECT_TRUE(is_tidy());
}

TEST_P(Git, ATagWithTheBranchsNameMisleadsNothing) {
  git("tag main HEAD^");
  agent();
  EXPECT_TRUE(exits(run_there(), 0));
  EXPECT_EQ(landed("refs/heads/main"), Lines{"a"});
}

TEST_P(Git, ABranchCalledRalphIsNamedBeforeAnyWork) {
  git("switch -qc ralph");
  agent();
  const Result result = run_there();
  EXPECT_TRUE(result.status == 0 || exits(result, 1, {"git branch -m"})) << result.text();
  EXPECT_TRUE(is_tidy("ralph"));
}

TEST_P(Git, ARunFromALinkedWorktreeLandsThere) {
  git("worktree add -q -b side '../second checkout'");
  project = root / "second checkout";
  agent();
  EXPECT_TRUE(exits(run_there(), 0));
  EXPECT_EQ(landed("side"), Lines{"a"});
  EXPECT_THAT(landed("main"), testing::IsEmpty());
  EXPECT_TRUE(is_tidy("side"));
}

TEST_P(Git, ASha256RepositoryWorksOrIsRefusedByName) {
  sh("rm -rf .git; git init -q --object-format=sha256");
  commit_all();
  agent();
  const Result result = run_there();
  EXPECT_TRUE(result.status == 0 || exits(result, 1, {"sha256"})) << result.text();
  EXPECT_TRUE(is_tidy());
}

TEST_P(Git, AShallowPartialCloneInAnOddFolderWorks) {
  git("config uploadpack.allowFilter true");
  git("clone -q --depth 1 --filter=blob:none \"file://$PWD\" '../a [clone] *é'");
  project = root / "a [clone] *é";
  agent();
  EXPECT_TRUE(exits(run_there(), 0));
  EXPECT_EQ(landed(), Lines{"a"});
}

TEST_P(Git, UnusualSettingsChangeNothing) {
  write(home / ".gitconfig", read(home / ".gitconfig") + R"([color]
ui = always
[status]
showUntrackedFiles = no
[diff]
noprefix = true
[merge]
ff = false
[core]
logAllRefUpdates = false
commentChar = f
[commit]
cleanup = strip
)");
  agent();
  EXPECT_TRUE(exits(run_there(), 0));
  expect_one_commit_with({"a.txt"});
  EXPECT_TRUE(exits(ralph({"undo", "a"}), 0));
  EXPECT_FALSE(exists("a.txt"));
}

}  // namespace ralph::e2e
