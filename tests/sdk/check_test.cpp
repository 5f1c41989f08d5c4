#include "http_server.hpp"
#include "scenario.hpp"

namespace ralph::e2e {
namespace {

const fs::path k_bundled_plugins = RALPH_BUILD_DIR "/lib/ralph/plugins";

class PluginCheck : public Scenario {
protected:
  Result check_faulty(const std::string& kind, const std::string& fault) {
    const std::string file = "ralph-" + kind + "-faulty.so";
    fs::copy_file(FAULTY_PLUGIN, project / file, fs::copy_options::skip_existing);
    environment["KIND"] = kind;
    environment["FAULT"] = fault;
    write("sample.ox", "oxo");
    return ralph(kind == "source" ? Lines{"plugin", "check", file, "sample.ox"} : Lines{"plugin", "check", file});
  }

  void expect_explained(const std::string& kind, const std::map<std::string, std::string>& explanations) {
    EXPECT_TRUE(exits(check_faulty(kind, "none"), 0, {" 0 failed"}));
    for (const auto& [fault, explanation] : explanations) {
      EXPECT_TRUE(exits(check_faulty(kind, fault), 1, {"FAILED", explanation})) << fault;
    }
  }

  Result check_bundled(const std::string& name, const fs::path& sample) {
    return ralph({"plugin", "check", k_bundled_plugins / ("ralph-" + name + ".so"), sample});
  }
};

TEST_F(PluginCheck, ExplainsAFileThatIsNoPlugin) {
  write("libmine.so", "");
  write("ralph-engine-mine.so", std::string(200, 'x'));
  EXPECT_TRUE(exits(ralph({"plugin", "check", "missing.so"}), 1, {"no file missing.so"}));
  EXPECT_TRUE(exits(ralph({"plugin", "check", "libmine.so"}), 1, {"ralph-KIND-NAME.so"}));
  EXPECT_TRUE(exits(ralph({"plugin", "check", "ralph-engine-mine.so"}), 1, {"cannot be loaded"}));
  EXPECT_TRUE(exits(ralph({"plugin", "check", "ralph-engine-mine.so", "absent.txt"}), 1, {"no file absent.txt"}));
}

TEST_F(PluginCheck, ExplainsFaultsOfTheEntry) {
  expect_explained("engine", {{"crashes_on_loading", "it crashed (Aborted)"},
                              {"other_abi", "ABI version 99"},
                              {"other_name", "agree with the file name"},
                              {"no_destroy", "a mandatory function is missing"},
                              {"no_version", "`version` must be one line"},
                              {"bad_state_path", "`.agent/` must start with"},
                              {"every_extension", "NULL for an id that it does not know"},
                              {"silent_create", "`create` failed without saying why"},
                              {"create_uses_network", "tried to use the network"},
                              {"signal_handler", "Signals are the host's"},
                              {"destroy_crashes", "it crashed"}});
}

TEST_F(PluginCheck, SaysWhatItCouldNotTestWithoutSettings) {
  EXPECT_TRUE(exits(check_faulty("engine", "needs_settings"), 0,
                    {"it has no token", "`plugins.faulty`", "2 passed, 0 failed, 10 not tested"}));
}

TEST_F(PluginCheck, ExplainsFaultsOfAnEngine) {
  expect_explained("engine", {{"spawns", "start a process itself"},
                              {"prints", "it printed `debugging`"},
                              {"exits", "it ended the process"},
                              {"throws", "an exception left it: out of luck"},
                              {"other_thread", "from another thread"},
                              {"dry_run_uses_network", "tried to use the network"},
                              {"crashes_on_garbage", "FAILED   it survives an agent that prints garbage"},
                              {"expects_nul", "does not end in NUL"},
                              {"keeps_a_line", "Copy what you want to keep"},
                              {"shell", "into a shell script"},
                              {"retries", "again and again"},
                              {"ignores_failed_start", "`start` may return NULL"},
                              {"always_finished", "FINISHED although its agent never started"},
                              {"no_fix", "the outcome's `fix`"},
                              {"no_finish", "without an outcome"},
                              {"finishes_twice", "`finish` twice"}});
  EXPECT_FALSE(exists(scratch / "ran"));
}

TEST_F(PluginCheck, EndsAnEngineThatHangs) {
  EXPECT_TRUE(exits(check_faulty("engine", "ignores_stopping"), 1,
                    {"FAILED   it returns when the run is stopped", "it had not returned", "1 failed"}));
}

TEST_F(PluginCheck, ExplainsFaultsOfASource) {
  expect_explained("source", {{"bad_file_extension", "`OX` would never match"},
                              {"silent_list", "`list` failed without saying why"},
                              {"no_title", "without a title"},
                              {"same_ids", "the host would refuse"},
                              {"ticks_all", "did not differ by just that"},
                              {"toggles", "a change may come twice"}});
}

TEST_F(PluginCheck, ExplainsFaultsOfACostModel) {
  expect_explained("cost", {{"unknown_is_free", "at 0"}, {"negative_price", "at -1"}});
}

TEST_F(PluginCheck, LetsANotifierReachNobody) {
  expect_explained("notifier", {{"silent_notify", "`notify` failed without saying why"}});
  write(home / ".config/ralph/config.yaml", "plugins: {command: {notify: mark notified}}\n");
  EXPECT_TRUE(exits(ralph({"plugin", "check", k_bundled_plugins / "ralph-notifier-command.so"}), 0, {" 0 not tested"}));
  EXPECT_TRUE(fs::is_empty(scratch));
}

TEST_F(PluginCheck, PassesEveryBundledPlugin) {
  agent();
  claude();
  const test::HttpServer server(std::vector<test::HttpReply>(1));
  std::string settings = "plugins:\n  command: {command: agent, notify: agent}\n  acp: {command: agent}\n";
  for (const char* name : {"ollama", "slack", "discord", "ntfy", "webhook"}) {
    settings.append("  ").append(name).append(": {url: '").append(server.url("/hook")).append("'}\n");
  }
  settings += "  github: {repo: owner/name, pause_seconds: 0, api_url: '" + server.url() + "'}\n";
  write(home / ".config/ralph/config.yaml", settings);
  environment["GH_TOKEN"] = "dummy";
  for (const fs::directory_entry& plugin : fs::directory_iterator(k_bundled_plugins)) {
    EXPECT_TRUE(exits(ralph({"plugin", "check", plugin.path()}), 0, {"ok       instances", " 0 failed"}));
  }
  EXPECT_THAT(calls(), testing::IsEmpty());
  EXPECT_EQ(server.requests().size(), 0U);
}

TEST_F(PluginCheck, PassesBundledPluginsOnSamples) {
  const fs::path recordings = RALPH_SOURCE_DIR "/tests/unit/engines/recordings";
  write("PRD.md", "# Shop\n\n- [ ] Add a cart\n- [x] Add a page\n- [ ] Add a till\n");
  write("tasks.yaml", "tasks:\n  - title: Add a cart\n    completed: false\n  - title: Add a till\n");
  write("models.txt", "in-house\n");
  write(home / ".config/ralph/config.yaml", "plugins: {prices: {models: {in-house: {input: 1, output: 2}}}}\n");
  const std::map<std::string, fs::path> samples{{"engine-claude", recordings / "claude/success.stdout"},
                                                {"engine-codex", recordings / "codex/success.stdout"},
                                                {"source-markdown", "PRD.md"},
                                                {"source-yaml", "tasks.yaml"},
                                                {"source-prd_json", RALPH_SOURCE_DIR "/cli/files/init/prd.json"},
                                                {"cost-prices", "models.txt"}};
  for (const auto& [name, sample] : samples) {
    EXPECT_TRUE(exits(check_bundled(name, sample), 0, {" 0 failed, 0 not tested"}));
  }
  EXPECT_TRUE(exits(check_bundled("engine-claude", recordings / "claude/401.stdout"), 1, {"did not say FINISHED"}));
}

}  // namespace
}  // namespace ralph::e2e
