#include <csignal>

#include "scenario.hpp"

namespace ralph::e2e {
namespace {

class Services : public Scenario {
protected:
  Services() {
    backlog({"a"});
    agent();
  }

  void services(const std::string& yaml) { commit_file(".ralph/config.yaml", "services:\n" + yaml + "\n"); }
  std::string log_of(const std::string& name) const { return read(journal().parent_path() / "services" / name); }
};

TEST_F(Services, StartInOrderAndReachAgentsAndChecks) {
  services(R"(
  data-base:
    command: echo warming; await probed; mark up; await never
    ready: mark probed; test -e "$SCRATCH/up"
    env: {DATABASE: memory}
  web:
    command: test -e "$SCRATCH/up" && echo "$DATABASE" && printf '\033[1mport\033[0m is %s\n' $RALPH_PORT && await never
    ready_text: port is
    guide: The site is on $RALPH_WEB_PORT.)");
  agent(R"(echo "$RALPH_WEB_PORT" >"$SCRATCH/port"; work; claim)");
  EXPECT_TRUE(exits(run({"--check", R"sh(test "$DATABASE" = memory && test "$RALPH_DATA_BASE_PORT" -gt 0)sh"}), 0));
  EXPECT_EQ(log_of("data-base.log"), "warming\n");
  EXPECT_THAT(log_of("web.log"), testing::StartsWith("memory\n\033[1mport\033[0m is " + read(scratch / "port")));
  EXPECT_THAT(prompt("a"), HasSubstr("The site is on $RALPH_WEB_PORT."));
  EXPECT_TRUE(is_tidy());
}

TEST_F(Services, AreNotHeldUpByTheirOwnOutput) {
  services("  loud: head -c 3000000 /dev/zero; mark written; await never");
  agent("await written; work; claim");
  EXPECT_TRUE(exits(run(), 0));
  EXPECT_GE(log_of("loud.log").size(), 3'000'000U);
}

TEST_F(Services, OneThatFailsToStartEndsTheRunBeforeAnyAgent) {
  services("  first: await never\n  web: {command: echo no such module; exit 7, ready: 'false'}");
  EXPECT_TRUE(exits(run(), 1, {"`web` exited with status 7 before it was ready", "no such module"}));
  services("  web: {command: await never, ready_text: never, ready_timeout: 0.2}");
  EXPECT_TRUE(exits(run(), 1, {"`web` was not ready after"}));
  EXPECT_TRUE(calls().empty());
}

TEST_F(Services, OneThatDiesIsReported) {
  services("  web: await working; echo out of memory; exit 9");
  agent("mark working; await reported; work; claim");
  Child& child = start_run();
  child.wait_for("`web` exited with status 9");
  mark("reported");
  EXPECT_TRUE(exits(child.finish(), 0, {"out of memory"}));
}

TEST_F(Services, WaitingCanBeInterrupted) {
  services("  web: {command: mark started; await never, ready: await never, ready_timeout: 1h}");
  Child& child = start_run();
  await("started");
  child.signal(SIGINT);
  EXPECT_TRUE(exits(child.finish(), 130));
}

TEST_F(Services, EndWhenTheRunnerIsKilled) {
  services("  web: setsid await never & mark started; await never");
  agent("await never");
  Child& child = start_run();
  await("started");
  child.signal(SIGKILL);
  EXPECT_EQ(child.finish().status, 128 + SIGKILL);
  await_no_processes();
}

TEST_F(Services, AreConfined) {
  if (!add_sandbox()) {
    GTEST_SKIP() << "bubblewrap does not work here";
  }
  services(R"(  web: {command: touch "$HOME/stray"; echo tried; await never, ready_text: tried})");
  EXPECT_TRUE(exits(run(), 0));
  EXPECT_FALSE(exists(home / "stray"));
}

TEST_F(Services, DoNotStartInADryRun) {
  services("  web: {command: mark started, guide: Use the site.}");
  EXPECT_TRUE(exits(run({"--dry-run"}), 0, {"Use the site."}));
  EXPECT_FALSE(exists(scratch / "started"));
}

TEST_F(Services, BadSettingsAreExplained) {
  const std::map<std::string, std::string> errors{
      {"web: {comand: x}", "Did you mean `command`?"},
      {"web: {guide: x}", "needs a `command`"},
      {"web: [npm, start]", "not a list"},
      {"web: {command: x, ready_timeout: soon}", "needs a time"},
      {"web: {command: x, env: {'A=B': c}}", "`NAME: value`"},
      {"web: {command: x, guide: " + std::string(901, 'x') + "}", "900 bytes"},
      {"a/b: x", "a service's name"}};
  for (const auto& [yaml, error] : errors) {
    services("  " + yaml);
    EXPECT_TRUE(exits(run(), 1, {"config.yaml:2", error})) << yaml;
  }
}

}  // namespace
}  // namespace ralph::e2e
