// Who packs git's loose objects during a run.
#include "scenario.hpp"

namespace ralph::e2e {
namespace {

class Packing : public Scenario {
protected:
  void SetUp() override {
    backlog({"a"});
    git("config gc.auto 1; git config gc.autoDetach false; git config maintenance.auto true");
  }

  // Git estimates their number from the folder 17, where these two go.
  const std::string make_loose_objects = "for n in 263 410; do echo $n | git hash-object -w --stdin; done";
};

TEST_F(Packing, TheRunnerDoesOnceThereAreTooManyAndDeletesNone) {
  const Lines objects = lines_of(sh(make_loose_objects));
  ASSERT_THAT(objects, testing::Each(testing::StartsWith("17")));
  agent();
  EXPECT_TRUE(exits(run(), 0));
  EXPECT_FALSE(exists(".git/objects/17/" + objects[0].substr(2)));
  EXPECT_EQ(git("cat-file -p " + objects[0]), "263");
}

TEST_F(Packing, AnAgentsCommitDoesNot) {
  agent(make_loose_objects + "; work; git add -A; git commit -qm Mine; claim");
  EXPECT_TRUE(exits(run(), 0));
  EXPECT_TRUE(fs::is_empty(project / ".git/objects/pack"));
}

TEST_F(Packing, NobodyDoesIfTheRepositorySaysSo) {
  sh(make_loose_objects + "; git config maintenance.auto false");
  agent();
  EXPECT_TRUE(exits(run(), 0));
  EXPECT_TRUE(fs::is_empty(project / ".git/objects/pack"));
}

}  // namespace
}  // namespace ralph::e2e
