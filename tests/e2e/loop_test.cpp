#include "scenario.hpp"

namespace ralph::e2e {

using Loop = Scenario;

TEST_F(Loop, LandsEachTaskAsOneCommit) {
  backlog({"a", "b"});
  agent();
  EXPECT_TRUE(exits(run({"--check", "true"}), 0));
  EXPECT_EQ(landed(), (Lines{"a", "b"}));
  EXPECT_EQ(done_tasks(), (Lines{"a", "b"}));
  EXPECT_EQ(events("task_landed").size(), 2U);
  EXPECT_TRUE(is_tidy());
}

TEST_F(Loop, TakesTheAgentThatIsInstalled) {
  backlog({"a"});
  claude();
  EXPECT_TRUE(exits(start({}, Child::Streams::terminal).finish(), 0, {"claude", "$0.01"}));
}

}  // namespace ralph::e2e
