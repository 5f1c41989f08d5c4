// The runner is killed before and after each of its git calls in turn.
#include <csignal>

#include "scenario.hpp"

namespace ralph::e2e {

struct KillCase {
  std::string name;
  Lines options;
  std::string moment;
  int signal = SIGKILL;
  bool is_recovering = false;  // The run that is killed follows one that was killed in the middle of an attempt.
};

void PrintTo(const KillCase& kill, std::ostream* stream) { *stream << kill.name << "_" << kill.moment; }

class KilledAtEveryGitCall : public Scenario, public testing::WithParamInterface<KillCase> {
protected:
  KilledAtEveryGitCall() {
    write(".ralph/config.yaml", "consolidate: false\n");
    backlog({"a", "b, depends_on: [a]"});
    agent(R"(echo "$attempt" >>"$id.txt"; [ -z "$HANG" ] || { mark half; await never; }
      echo "RALPH: NOTE about $id"; claim)");
    write_script(root / "killer/git", R"sh(read -r count <"$SCRATCH/count"
echo $((count += 1)) >"$SCRATCH/count"
[ "$count" = "$FATAL_CALL" ] || exec "$REAL_GIT" "$@"
echo "git $*" >"$SCRATCH/fatal"
[ "$MOMENT" = before ] || "$REAL_GIT" "$@"
await pid-is-written
kill "-$SIGNAL" "$(cat "$SCRATCH/pid")"
[ "$SIGNAL" = 9 ] || exec "$REAL_GIT" "$@"
await dead)sh");
    environment["SIGNAL"] = std::to_string(GetParam().signal);
    environment["REAL_GIT"] = bin / "git";
    environment["MOMENT"] = GetParam().moment;
    sh("cp -R . ../pristine");
  }

  Lines options(const Lines& more = {}) const {
    Lines all = GetParam().options;
    all.insert(all.end(), {"--check", "test -s a.txt"});
    all.insert(all.end(), more.begin(), more.end());
    return all;
  }

  void kill_during_an_attempt() {
    environment["HANG"] = "yes";
    Child& runner = start_run(options());
    environment.erase("HANG");
    await("half");
    runner.signal(SIGKILL);
    runner.finish();
  }

  // Returns false if the run made fewer calls than that.
  bool kill_at(int call) {
    sh(R"(cd ..; rm -rf project "$HOME/.local" "$SCRATCH"/*; cp -R pristine project; echo 0 >"$SCRATCH/count")");
    if (GetParam().is_recovering) {
      kill_during_an_attempt();
    }
    environment["FATAL_CALL"] = std::to_string(call);
    environment["PATH"] = (root / "killer").string() + ":" + bin.string();
    Child& runner = start_run(options({"--task", "a"}));
    environment["PATH"] = bin;
    write(scratch / "pid", std::to_string(runner.pid()));
    mark("pid-is-written");
    const Result result = runner.finish();
    mark("dead");
    const bool was_hit = exists(scratch / "fatal");
    if (was_hit && GetParam().signal == SIGKILL) {
      EXPECT_TRUE(exits(result, 128 + SIGKILL));
    } else {
      EXPECT_TRUE(result.status == 0 || (was_hit && result.status == 130)) << result.text();
      EXPECT_EQ(git("branch --show-current"), "main");
    }
    return was_hit;
  }

  void expect_each_task_landed_once() {
    const bool has_own_branches = GetParam().name == "BranchPerTask";
    const std::string last = has_own_branches ? "ralph/task-b" : "main";
    const std::string trailers = "git log --reverse --format='%(trailers:key=Ralph-Task,valueonly)' " + last;
    const Lines expected =
        has_own_branches
            ? Lines{"a", "b", "* main", "  ralph/task-a", "  ralph/task-b", " M tasks.yaml", "?? progress.txt"}
            : Lines{"a", "b", "* main"};
    EXPECT_EQ(lines_of(sh(trailers + "; git branch; git status --porcelain")), expected);
    EXPECT_EQ(count_of(read("tasks.yaml"), "completed: true"), 2U);
    EXPECT_EQ(count_of(read("progress.txt"), "a: Task a"), 1U);
    EXPECT_EQ(count_of(read("progress.txt"), "about a"), 1U);
    // Every agent run's work is there, and none cost an attempt.
    EXPECT_EQ(lines_of(git("show " + last + ":a.txt")), Lines(count_of(read(scratch / "calls"), "implement a"), "1"));
  }
};

TEST_P(KilledAtEveryGitCall, TheNextRunLandsEachTaskOnce) {
  int call = 1;
  for (; kill_at(call) && !HasFailure(); ++call) {
    SCOPED_TRACE("killed " + GetParam().moment + " call " + std::to_string(call) + ": " + read(scratch / "fatal"));
    const bool was_finished = count_of(read(journal()), R"("finished":true)") > 0;
    const size_t agent_runs = calls().size();
    EXPECT_TRUE(exits(run(options()), 0));
    expect_each_task_landed_once();
    if (was_finished) {
      EXPECT_EQ(calls().size(), agent_runs + 1);
    }
  }
  EXPECT_GT(call, 8);
}

INSTANTIATE_TEST_SUITE_P(, KilledAtEveryGitCall,
                         testing::Values(KillCase{"Checkout", {}, "before"}, KillCase{"Checkout", {}, "after"},
                                         KillCase{"Worktree", {"--worktree"}, "before"},
                                         KillCase{"Worktree", {"--worktree"}, "after"},
                                         KillCase{"BranchPerTask", {"--branch-per-task"}, "before"},
                                         KillCase{"BranchPerTask", {"--branch-per-task"}, "after"},
                                         KillCase{"CtrlC", {}, "before", SIGINT},
                                         KillCase{"Recovery", {}, "after", SIGKILL, true}),
                         testing::PrintToStringParamName());

}  // namespace ralph::e2e
