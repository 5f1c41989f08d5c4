#include "plan/plan.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

namespace ralph {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Strings ids_of(const std::vector<const Task*>& tasks) {
  Strings ids;
  for (const Task* task : tasks) {
    ids.push_back(task->id);
  }
  return ids;
}

TEST(Plan, OrdersByGroupThenPriorityThenFile) {
  const Plan plan(Backlog{{{.id = "late", .priority = 1, .group = 2},
                           {.id = "unranked", .group = 1},
                           {.id = "b", .priority = 2, .group = 1},
                           {.id = "c", .priority = 2, .group = 1},
                           {.id = "urgent", .depends_on = {"c"}, .priority = 0, .group = 1}}});
  EXPECT_THAT(ids_of(plan.order()), ElementsAre("b", "c", "urgent", "unranked", "late"));
}

TEST(Plan, StartsTheLongestPathFirstOnlyInParallel) {
  const Plan plan(Backlog{{{.id = "short", .length = 1},
                           {.id = "long", .length = 3},
                           {.id = "head", .length = 1},
                           {.id = "tail", .depends_on = {"head"}, .length = 4}}});
  EXPECT_EQ(plan.next()->id, "short");
  EXPECT_EQ(plan.next({.parallel = true})->id, "head");
  EXPECT_EQ(plan.next({.running = {"head"}, .parallel = true})->id, "long");
}

TEST(Plan, KeepsTasksWithTheSameFilesApart) {
  const Plan plan(Backlog{
      {{.id = "a", .files = {"src/db"}}, {.id = "b", .files = {"src/db/x.c"}}, {.id = "c", .files = {"src/dbx"}}}});
  EXPECT_EQ(plan.next({.running = {"a"}, .parallel = true})->id, "c");
  EXPECT_EQ(plan.next({.running = {"a", "c"}, .parallel = true}), nullptr);
}

TEST(Plan, APhaseWaitsForRunningTasksButNotForFailedOnes) {
  const Plan plan(
      Backlog{{{.id = "a", .phase = 1}, {.id = "needs-a", .depends_on = {"a"}, .phase = 1}, {.id = "b", .phase = 2}}});
  EXPECT_EQ(plan.next({.running = {"a"}, .parallel = true}), nullptr);
  EXPECT_EQ(plan.next({.set_aside = {"a"}, .parallel = true})->id, "b");
}

TEST(Plan, RunsAnOptionalTaskOnlyWhenItIsNamed) {
  const Plan plan(
      Backlog{{{.id = "extra", .state = TaskState::optional}, {.id = "gone", .state = TaskState::cancelled}}});
  EXPECT_EQ(plan.next(), nullptr);
  EXPECT_EQ(plan.next({.only = {"extra", "gone"}})->id, "extra");
  EXPECT_EQ(plan.next({.only = {"gone"}}), nullptr);
}

TEST(Plan, RefusesWhatCouldNeverBeFinished) {
  const auto refuses = [](std::vector<Task> tasks, const std::string& words) {
    EXPECT_THAT([&] { const Plan plan(Backlog{tasks}); }, ThrowsMessage<Error>(HasSubstr(words)));
  };
  refuses({{.id = "a"}, {.id = "a"}}, "two tasks have the id `a`");
  refuses({{.id = "a", .depends_on = {"ghost"}}}, "`ghost`");
  refuses({{.id = "a", .depends_on = {"a"}}}, "cycle");
  refuses({{.id = "a", .depends_on = {"b"}, .group = 1}, {.id = "b", .group = 2}}, "later group");
  refuses({{.id = "a", .depends_on = {"via"}, .group = 1}, {.id = "via", .depends_on = {"b"}}, {.id = "b", .group = 2}},
          "later group");
}

TEST(Plan, FollowsAChainOfTenThousand) {
  Backlog backlog;
  for (int number = 10'000; number > 0; --number) {
    backlog.tasks.push_back(
        {.id = std::to_string(number), .depends_on = number > 1 ? Strings{std::to_string(number - 1)} : Strings()});
  }
  const Plan plan(backlog);
  ASSERT_EQ(plan.order().size(), 10'000);
  EXPECT_EQ(plan.order().back()->id, "10000");
}

// Plays a random backlog on random slots, with tasks that end in any order and sometimes fail.
class PlanSimulation {
public:
  explicit PlanSimulation(unsigned seed) : m_random(seed), m_slots(1 + draw(5)) {
    for (size_t index = 0, count = 1 + draw(25); index < count; ++index) {
      Task task{.id = std::to_string(index), .priority = draw(3), .length = static_cast<double>(draw(4))};
      task.group = draw(2) == 0 ? std::optional<double>(index / 8) : std::nullopt;
      for (size_t more = index == 0 ? 0 : draw(3); more > 0; --more) {
        task.depends_on.push_back(std::to_string(draw(index)));
      }
      m_backlog.tasks.push_back(task);
    }
    std::ranges::shuffle(m_backlog.tasks, m_random);
  }

  void play() {
    while (true) {
      fill_slots();
      if (m_standing.running.empty()) {
        return;
      }
      const std::string id =
          m_standing.running
              .extract(std::next(m_standing.running.begin(), static_cast<long>(draw(m_standing.running.size()))))
              .value();
      if (draw(8) == 0) {
        m_standing.set_aside.insert(id);
      } else {
        std::ranges::find(m_backlog.tasks, id, &Task::id)->state = TaskState::done;
      }
    }
  }

private:
  size_t draw(size_t below) { return m_random() % below; }

  bool is_ready(const Task& task) const {
    return !m_started.contains(task.id) && std::ranges::none_of(m_backlog.tasks, [&](const Task& other) {
      const bool comes_first = std::ranges::count(task.depends_on, other.id) > 0
                               || (task.group && other.group && *other.group < *task.group);
      return comes_first && other.state != TaskState::done;
    });
  }

  void fill_slots() {
    const Plan plan(m_backlog);
    while (m_standing.running.size() < m_slots) {
      const Task* task = plan.next(m_standing);
      if (task == nullptr) {
        EXPECT_TRUE(std::ranges::none_of(m_backlog.tasks, [&](const Task& other) { return is_ready(other); }))
            << "a slot idles";
        return;
      }
      EXPECT_TRUE(is_ready(*task)) << task->id << " started twice or too early";
      m_started.insert(task->id);
      m_standing.running.insert(task->id);
    }
  }

  std::mt19937 m_random;
  size_t m_slots;
  Backlog m_backlog;
  Standing m_standing{.parallel = true};
  TaskIds m_started;
};

TEST(Plan, DependenciesHoldNoTaskStartsTwiceAndNoSlotIdles) {
  for (unsigned seed = 1; seed <= 300; ++seed) {
    SCOPED_TRACE(seed);
    PlanSimulation(seed).play();
  }
}

}  // namespace
}  // namespace ralph
