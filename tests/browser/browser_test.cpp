#include <csignal>

#include "scenario.hpp"

namespace ralph::e2e {
namespace {

// `b ROUTE JSON` is the guide's command. `login USER [CONTEXT]` and `greeting CONTEXT` use the site.
constexpr const char* k_browser_functions = R"sh(
b() { route=$1 json=$2; shift 2
      curl -sS -H "Authorization: Bearer $RALPH_BROWSER_TOKEN" "$RALPH_BROWSER_URL$route" -d "$json" "$@"; }
on() { b "$2" "{\"context\": \"$1\", $3}"; }
visit() { on "$1" /navigate "\"url\": \"$SITE\"" >/dev/null; }
login() {
  visit "${2:-$1}"
  on "${2:-$1}" /fill "\"selector\": \"input\", \"value\": \"$1\""
  on "${2:-$1}" /click '"selector": "text=Log in"'
  on "${2:-$1}" /wait '"selector": "#user"'
}
greeting() { on "$1" /eval '"script": "document.querySelector(`h1`).innerText + `, ` + localStorage.draft"'; }
)sh";

class Browser : public Scenario {
protected:
  void SetUp() override {
    for (const char* tool : {"node", "curl", "chromium"}) {
      ASSERT_TRUE(add_tool(tool)) << tool << " is not installed";
    }
    // A distribution's `chromium` is a script that needs the system's tools.
    write_script(bin / "chromium",
                 "PATH=/usr/bin:/bin exec '" + fs::read_symlink(bin / "chromium").string() + "' \"$@\"");
    write_script(bin / "npm", "echo \"$*\" >>\"$SCRATCH/npm\"; ln -s '" RALPH_BUILD_DIR "/tests/browser/node_modules'");
    environment["RALPH_BROWSER_PORT"] = "0";
    environment["RALPH_BROWSER_SANDBOX"] = "false";  // Containers often do not allow it.
    backlog({"a", "b"});
    agent();
  }

  void TearDown() override {
    if (m_site != nullptr) {
      m_site->signal(SIGTERM);
      m_site->finish();
    }
    Scenario::TearDown();
  }

  void start_site() {
    m_site = &spawn({bin / "node", RALPH_SOURCE_DIR "/tests/browser/site.mjs"});
    m_site->wait_for("\n");
    environment["SITE"] = lines_of(m_site->printed()).at(0);
  }

  void browsing_agent(const std::string& body) const { agent(k_browser_functions + body + "\nwork; claim"); }

  // Starts a run whose agent lends its variables to the test, and waits for `finish`.
  Child& start_idle_run() {
    browsing_agent(R"(printf '%s\n' "$RALPH_BROWSER_URL" "$RALPH_BROWSER_TOKEN" >"$SCRATCH/lent"
mark ready; await finish)");
    Child& child = start_run({"--browser", "--task", "a"});
    await("ready");
    environment["RALPH_BROWSER_URL"] = lines_of(read(scratch / "lent")).at(0);
    environment["RALPH_BROWSER_TOKEN"] = lines_of(read(scratch / "lent")).at(1);
    return child;
  }

  std::string browse(const std::string& script) { return sh(k_browser_functions + script); }
  std::string status_of(const std::string& call) { return browse(call + " -o /dev/null -w '%{http_code}'"); }
  std::string seen(const std::string& name) const { return json_at(read(scratch / name), "/result"); }

private:
  Child* m_site = nullptr;
};

TEST_F(Browser, TwoUsersStayLoggedInAfterARestart) {
  start_site();
  add_sandbox();
  browsing_agent(R"(if [ $id = a ]; then login buyer; login seller; fi
for user in buyer seller guest; do visit $user; greeting $user >"$SCRATCH/$id.$user"; done)");
  for (const std::string task : {"a", "b"}) {
    EXPECT_TRUE(exits(run({"--browser", "--task", task}), 0));
    EXPECT_EQ(seen(task + ".buyer"), "Hello buyer, by buyer");
    EXPECT_EQ(seen(task + ".seller"), "Hello seller, by seller");
    EXPECT_EQ(seen(task + ".guest"), "Nobody, undefined");
  }
  EXPECT_THAT(prompt("a"), HasSubstr("$RALPH_BROWSER_URL/navigate"));
  EXPECT_EQ(fs::status(project / ".git/ralph/browser/slot-1/context-buyer/storageState.json").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(count_of(read(scratch / "npm"), "ci --omit=dev --ignore-scripts"), 1U);
  EXPECT_TRUE(is_tidy());
}

TEST_F(Browser, ParallelAgentsShareNothingThoughTheyUseTheSameNames) {
  start_site();
  browsing_agent(R"(login $id default; mark $id; await a; await b; greeting default >"$SCRATCH/$id.seen")");
  EXPECT_TRUE(exits(run({"--browser", "--parallel"}), 0));
  EXPECT_EQ(seen("a.seen"), "Hello a, by a");
  EXPECT_EQ(seen("b.seen"), "Hello b, by b");
}

TEST_F(Browser, RoutesManagePagesAndContexts) {
  start_site();
  Child& child = start_idle_run();
  browse("login buyer");
  EXPECT_EQ(json_at(browse(R"(b /pages '{"name": "cart", "context": "buyer"}')"), "/url"), "about:blank");
  EXPECT_EQ(json_at(browse(R"(b /navigate "{\"name\": \"cart\", \"url\": \"$SITE\"}")"), "/title"), "Site");
  EXPECT_EQ(json_at(browse(R"(b /content '{"name": "cart", "selector": "h1"}')"), "/content"), "Hello buyer");
  EXPECT_EQ(json_at(browse("b /contexts '' -X GET"), "/0/pages"), R"(["default","cart"])");
  const std::string image = json_at(browse(R"(b /screenshot '{"name": "cart", "path": "shots/cart.png"}')"), "/path");
  EXPECT_EQ(image, journal().parent_path() / "screenshots/slot-1/shots/cart.png");
  EXPECT_EQ(read(image).substr(1, 3), "PNG");
  browse("b /pages/cart '' -X DELETE");
  EXPECT_EQ(json_at(browse("b /health '' -X GET"), "/pages"), R"(["default"])");

  EXPECT_EQ(status_of(R"(b /eval '{"script": "for (;;);", "timeout": 1}')"), "504");
  EXPECT_EQ(json_at(browse(R"(b /eval '{"script": "typeof process"}')"), "/result"), "undefined");

  EXPECT_EQ(json_at(browse("b /contexts/buyer '' -X DELETE"), "/success"), "true");
  EXPECT_THAT(browse("visit buyer; greeting buyer"), HasSubstr("Hello buyer"));
  browse(R"(b /contexts '{"name": "buyer", "clearData": true}')");
  EXPECT_THAT(browse("visit buyer; greeting buyer"), HasSubstr("Nobody, undefined"));

  child.signal(SIGKILL);
  child.finish();  // The fixture finds any process of the browser's that survives.
}

TEST_F(Browser, RefusesStrangersAndBadInput) {
  Child& child = start_idle_run();
  const std::string bare = R"(curl -sS "$RALPH_BROWSER_URL/health")";
  const std::map<std::string, std::string> statuses{{bare + R"( -H "X-Ralph-Token: $RALPH_BROWSER_TOKEN")", "200"},
                                                    {bare, "401"},
                                                    {bare + " -H 'Authorization: Bearer wrong'", "401"},
                                                    {"b /pages {} -H 'Origin: http://localhost'", "403"},
                                                    {"b /pages {} -H 'Host: rebound.invalid'", "403"},
                                                    {"b /nothing {}", "404"},
                                                    {"b /navigate '{'", "400"},
                                                    {"b /navigate []", "400"},
                                                    {R"(b /navigate "{\"url\": \"file://$PWD/README.md\"}")", "400"},
                                                    {R"(b /navigate '{"url": "chrome://version"}')", "400"},
                                                    {R"(b /navigate '{"url": "javascript:1"}')", "400"},
                                                    {R"(b /screenshot '{"path": "../outside.png"}')", "400"},
                                                    {R"(b /screenshot "{\"path\": \"$SCRATCH/outside.png\"}")", "400"},
                                                    {R"(b /screenshot '{"path": "script.sh"}')", "400"},
                                                    {R"(b /contexts '{"name": "x/../..", "clearData": true}')", "400"},
                                                    {R"(b /fill '{"selector": "input", "value": 1}')", "400"},
                                                    {R"(head -c 2000000 /dev/zero | tr '\0' ' ' | b /eval @-)", "413"},
                                                    {R"(b /click '{"selector": "#missing", "timeout": 1}')", "500"}};
  for (const auto& [call, status] : statuses) {
    EXPECT_EQ(status_of(call), status) << call;
  }
  EXPECT_FALSE(exists(scratch / "outside.png"));
  mark("finish");
  EXPECT_TRUE(exits(child.finish(), 0));
  EXPECT_THAT(read(journal()), Not(HasSubstr(environment["RALPH_BROWSER_TOKEN"])));
}

TEST_F(Browser, BadSettingsAreReportedBeforeAnyAgent) {
  start_site();
  EXPECT_TRUE(exits(run({"--browser-visible"}), 1, {"no display"}));
  environment["RALPH_BROWSER_PORT"] = environment["SITE"].substr(environment["SITE"].rfind(':') + 1);
  EXPECT_TRUE(exits(run({"--browser"}), 1, {"Choose another RALPH_BROWSER_PORT"}));
  environment["RALPH_BROWSER_HOST"] = "0.0.0.0";
  EXPECT_TRUE(exits(run({"--browser"}), 1, {"must be one of 127.0.0.1"}));
  EXPECT_TRUE(calls().empty());
}

TEST_F(Browser, WhatIsMissingIsReportedBeforeAnyAgent) {
  fs::rename(bin / "npm", bin / "hidden");
  EXPECT_TRUE(exits(run({"--browser"}), 1, {"playwright-core is missing", "npm ci --omit=dev"}));
  fs::rename(bin / "hidden", bin / "npm");
  write_script(bin / "chromium", "exit 1");
  EXPECT_TRUE(exits(run({"--browser"}), 1, {"chromium did not start"}));
  fs::remove(bin / "chromium");
  EXPECT_TRUE(exits(run({"--browser"}), 1, {"needs Chromium", "apt install chromium"}));
  fs::remove(bin / "node");
  EXPECT_TRUE(exits(run({"--browser"}), 1, {"needs Node.js"}));
  EXPECT_TRUE(calls().empty());
}

}  // namespace
}  // namespace ralph::e2e
