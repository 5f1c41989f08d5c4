#pragma once

#include <csignal>

#include "scenario.hpp"

namespace ralph::e2e {

// A scenario with `ralph serve`, which must end cleanly on Ctrl-C.
class Served : public Scenario {
protected:
  void serve(Lines arguments = {}) {
    arguments.insert(arguments.begin(), "serve");
    m_server = &start(arguments);
    m_server->wait_for("Ctrl-C");
    url = lines_of(m_server->printed()).at(0);
    ASSERT_THAT(url, testing::MatchesRegex("http://127\\.0\\.0\\.1:[0-9]+/[0-9a-f]{32}/"));
    port = std::stoi(url.substr(url.rfind(':') + 1));
    top = url.substr(url.find('/', url.rfind(':')));
  }

  void stop_serving() {
    if (Child* server = std::exchange(m_server, nullptr)) {
      server->signal(SIGINT);
      EXPECT_TRUE(exits(server->finish(), 0));
    }
  }

  void TearDown() override {
    stop_serving();
    Scenario::TearDown();
  }

  // The journal of a killed run with tasks t0, t1..., each after the one before. All but the last ten have landed,
  // and all of those have the transcript logs/long.log.
  void long_run(int tasks) const {
    std::string journal;
    int time = 1700000000;
    const auto add = [&](const std::string& type, const std::string& fields) {
      journal += R"({"type":")" + type + R"(","time":)" + std::to_string(++time) + "," + fields + "}\n";
    };
    const auto id = [](int task) { return "\"t" + std::to_string(task) + "\""; };
    add("run_started", R"("version":1,"run":"000001","pid":1,"target":"main","engine":"claude","slots":2)");
    std::string listed;
    for (int task = 0; task < tasks; ++task) {
      listed += (task == 0 ? R"({"id":)" : R"(,{"id":)") + id(task) + R"(,"title":"Module","depends_on":[)"
                + (task == 0 ? "" : id(task - 1)) + "]}";
    }
    add("backlog_read", R"("tasks":[)" + listed + "]");
    for (int task = 0; task < tasks - 10; ++task) {
      const std::string about = R"("task":)" + id(task);
      add("task_started", about + R"(,"title":"Module","slot":)" + std::to_string(task % 2 + 1));
      add("agent_started", about + R"(,"role":"implement","transcript":"logs/long.log")");
      add("agent_ended", about + R"(,"usage":[{"input":10,"cost_usd":0.5}])");
      add("task_landed", about + R"(,"branch":"main","checked":true)");
    }
    write(".git/ralph/runs/000001/journal.jsonl", journal);
  }

  std::string url;
  std::string top;  // The path of the page: the token between slashes.
  int port = 0;

private:
  Child* m_server = nullptr;
};

}  // namespace ralph::e2e
