// Each test prepares a run, and a script beside this file looks at it in Chromium.
#include "served.hpp"

namespace ralph::e2e {
namespace {

class DashboardPage : public Served {
protected:
  void SetUp() override {
    for (const char* tool : {"node", "chromium"}) {
      ASSERT_TRUE(add_tool(tool)) << tool << " is not installed";
    }
    // A distribution's `chromium` is a script that needs the system's tools.
    write_script(bin / "chromium",
                 "PATH=/usr/bin:/bin exec '" + fs::read_symlink(bin / "chromium").string() + "' \"$@\"");
  }

  Child& visit(const std::string& script) {
    return spawn({bin / "node", RALPH_SOURCE_DIR "/tests/dashboard/" + script, url, bin / "chromium",
                  fs::path(RALPH_BUILD_DIR) / "tests/browser/node_modules/playwright-core"});
  }
};

TEST_F(DashboardPage, FollowsRunsFromBeforeTheFirstUntilTheServerGoes) {
  backlog({"a", "b, depends_on: [a]", "c"});
  claude(R"(case $id$attempt in
a1) work
    echo '{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Edit","input":{"file_path":"a.txt"}}]}}' >&3
    await speak
    echo '{"type":"assistant","message":{"content":[{"type":"text","text":"Nearly there"}]}}' >&3
    await finish; claim ;;
b1) work; touch broken; claim ;;
b2) rm broken; claim ;;
c*) [ ! -e "$SCRATCH/limited" ] || usage_limit $(($(date +%s) + 5400))
    echo 'RALPH: BLOCKED it needs a key' ;;
esac)");
  serve();
  Child& visitor = visit("page_live.mjs");
  visitor.wait_for("no run");
  EXPECT_TRUE(exits(ralph({"--claude", "--retry-delay", "0", "--check", "! ls broken"}), 1));
  visitor.wait_for("seen the end");
  mark("limited");
  Child& runner = start({"--claude"});
  visitor.wait_for("seen the wait");
  runner.signal(SIGKILL);
  runner.finish();
  visitor.wait_for("seen the crash");
  stop_serving();
  EXPECT_TRUE(exits(visitor.finish(), 0));
}

TEST_F(DashboardPage, KeepsHostileTextAsTextAndFitsAPhone) {
  const std::string hostile = "</pre><img src=x onerror=alert(1)><script>alert(2)</script>" + std::string(150, 'W');
  write(scratch / "hostile", hostile + "\n");
  commit_file("tasks.yaml", "tasks:\n  - {id: '<b>&task=#%', title: '" + hostile
                                + "'}\n  - {id: 'x``echo no``', depends_on: ['<b>&task=#%'], title: 'Also " + hostile
                                + "'}\n");
  agent(R"sh(cat "$SCRATCH/hostile" | tee -a '<i>.html'
case $id in x*) echo "RALPH: BLOCKED $(cat "$SCRATCH/hostile")" ;; *) claim ;; esac)sh");
  EXPECT_TRUE(exits(run({"--check", "cat \"$SCRATCH/hostile\" # <u>"}), 1, {"blocked"}));
  serve();
  EXPECT_TRUE(exits(visit("page_hostile.mjs").finish(), 0));
}

TEST_F(DashboardPage, ALongRunCanBeSearchedAndReadByKeyboard) {
  long_run(500);
  sh("cd .git/ralph/runs/000001 && mkdir logs && awk 'BEGIN { while (n < 9000) print \"line \" ++n }' >logs/long.log");
  serve();
  EXPECT_TRUE(exits(visit("page_long.mjs").finish(), 0));
}

}  // namespace
}  // namespace ralph::e2e
