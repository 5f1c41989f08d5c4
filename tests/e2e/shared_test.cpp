// Several workers on one backlog, through a git remote.
#include <csignal>

#include "scenario.hpp"

namespace ralph::e2e {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAreArray;

class Shared : public Scenario {
protected:
  void publish(const Lines& tasks) {
    backlog(tasks);
    git("clone -q --bare . " + remote.string());
    git("remote add origin " + remote.string());
    git("fetch -q origin");
  }

  // Programs start in a new clone from now on.
  void move_to_clone(const std::string& name) {
    git("clone -q " + remote.string() + " " + (root / name).string());
    project = root / name;
  }

  std::string remote_git(const std::string& arguments) { return git("--git-dir=" + remote.string() + " " + arguments); }

  Lines landed_on_remote() {
    git("fetch -q origin");
    return landed("origin/main");
  }

  const fs::path remote = root / "remote.git";
};

TEST_F(Shared, ThreeWorkersDoEachTaskOnceAndInOrderOfDependencies) {
  publish({"a", "b", "c", "d", "e, depends_on: [a, b, c, d]"});
  agent("mark $id; await a; await b; await c; [ $id != e ] || cat a.txt b.txt c.txt d.txt || exit 1; work; claim");
  std::vector<Child*> workers;
  for (const char* name : {"one", "two", "three"}) {
    move_to_clone(name);
    workers.push_back(&start_run({"--shared", "--stale-seconds", "40"}));
  }
  for (Child* worker : workers) {
    EXPECT_TRUE(exits(worker->finish(), 0));
  }
  EXPECT_EQ(calls().size(), 5);
  EXPECT_THAT(landed_on_remote(), UnorderedElementsAreArray({"a", "b", "c", "d", "e"}));
  EXPECT_EQ(remote_git("for-each-ref refs/ralph"), "");
  EXPECT_EQ(done_tasks().size(), 5) << "the clone catches up";
}

TEST_F(Shared, UnpushedCommitsStayUnpublished) {
  publish({"a"});
  commit_file("private.txt", "not yet\n");
  agent();
  EXPECT_TRUE(
      exits(run({"--shared"}), 0, {"tasks.yaml on origin/main", "-1 origin/main", "The work is on origin/main"}));
  EXPECT_THAT(landed_on_remote(), ElementsAre("a"));
  EXPECT_THAT(remote_git("ls-tree --name-only main"), Not(HasSubstr("private.txt")));
  EXPECT_TRUE(is_tidy());
}

TEST_F(Shared, TheRemoteMayBeARelativePathAndAnUndoHasToBePushed) {
  publish({"a"});
  git("remote set-url origin ../remote.git");
  agent();
  EXPECT_TRUE(exits(run({"--shared"}), 0));
  EXPECT_THAT(landed_on_remote(), ElementsAre("a"));
  EXPECT_TRUE(exits(ralph({"undo", "a"}), 0, {"git push"}));
}

TEST_F(Shared, WorkIsCheckedAgainWhenTheRemoteHasMoved) {
  publish({"a"});
  agent();
  const std::string check = "mark checking; await pushed; test ! -e clash.txt";
  Child& worker = start_run({"--shared", "--max-retries", "0", "--check", check});
  await("checking");
  commit_file("clash.txt", "x\n");
  git("push -q origin main");
  mark("pushed");
  EXPECT_TRUE(exits(worker.finish(), 1, {"failed"}));
  EXPECT_THAT(landed_on_remote(), ElementsAre());
  EXPECT_EQ(remote_git("for-each-ref refs/ralph"), "");
}

TEST_F(Shared, AWorkerThatLostItsClaimCannotLand) {
  publish({"a"});
  agent("work; mark working; await go; claim");
  Child& worker = start_run({"--shared"});
  await("working");
  remote_git("update-ref refs/ralph/claims/a main");
  mark("go");
  EXPECT_TRUE(exits(worker.finish(), 1, {"another worker has taken it over"}));
  EXPECT_THAT(landed_on_remote(), ElementsAre());
  EXPECT_THAT(git("show ralph/unfinished/a:a.txt"), Not(""));
}

TEST_F(Shared, AKilledWorkerTakesItsOwnClaimBackAndContinues) {
  publish({"a"});
  agent("if [ -e half.txt ]; then work; claim; else echo half > half.txt; mark working; await never; fi");
  Child& worker = start_run({"--shared"});
  await("working");
  worker.signal(SIGKILL);
  worker.finish();
  EXPECT_TRUE(exits(run({"--shared", "--max-retries", "0"}), 0));
  EXPECT_EQ(remote_git("show main:half.txt"), "half");
}

TEST_F(Shared, ADeadWorkersTaskIsTakenOverWhenItsClaimExpires) {
  publish({"a"});
  agent("if [ ! -e $SCRATCH/working ]; then mark working; await never; fi; work; claim");
  Child& worker = start_run({"--shared", "--stale-seconds", "2"});
  await("working");
  worker.signal(SIGKILL);
  move_to_clone("other");
  EXPECT_TRUE(exits(run({"--shared", "--stale-seconds", "2"}), 0));
  EXPECT_THAT(landed_on_remote(), ElementsAre("a"));
}

TEST_F(Shared, ThePrePushHookGetsNoSecretAndItsRejectionCostsOnlyThatTask) {
  publish({"bad", "good"});
  write_script(".git/hooks/pre-push", "echo \"token=$GH_TOKEN\"; test ! -e bad.txt");
  environment["GH_TOKEN"] = "made-up";
  agent();
  EXPECT_TRUE(exits(run({"--shared", "--max-retries", "1"}), 1, {"the pre-push hook rejected it"}));
  EXPECT_THAT(prompt("bad", 2), HasSubstr("token=\n"));
  EXPECT_THAT(landed_on_remote(), ElementsAre("good"));
}

TEST_F(Shared, ATaskFileThatIsNotPushedIsRefused) {
  publish({"a"});
  commit_file("other.yaml", "tasks: [{title: x}]\n");
  agent();
  EXPECT_TRUE(exits(run({"--shared", "--prd", "other.yaml"}), 1, {"other.yaml is not on origin/main"}));
}

TEST_F(Shared, AWatchTakesNewTasksAndDoesNotRepeatAFailedOne) {
  backlog({"bad"});
  agent("[ $id = bad ] || { work; claim; }");
  Child& watcher = start_run({"--watch", "--interval", "0.1", "--max-retries", "0", "--worktree"});
  watcher.wait_for("Watching");
  write("next.yaml", read("tasks.yaml") + "  - {id: new, title: New}\n");
  fs::rename(project / "next.yaml", project / "tasks.yaml");
  watcher.wait_for("Watching", 2);
  EXPECT_TRUE(exits(ralph({"stop"}), 0));
  EXPECT_TRUE(exits(watcher.finish(), 0));
  EXPECT_THAT(calls(), ElementsAre("implement bad 1", "implement new 1"));
}

}  // namespace
}  // namespace ralph::e2e
