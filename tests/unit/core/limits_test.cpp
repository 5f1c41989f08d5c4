#include <gtest/gtest.h>

#include "run/budget.hpp"
#include "run/iterations.hpp"
#include "run/outages.hpp"

namespace ralph {
namespace {

const EngineChoice k_engine{"engine"};

TEST(Outages, AStatedResetIsWaitedOutWithAFewSecondsToSpare) {
  Outages outages(Seconds(5));
  EXPECT_EQ(outages.report(k_engine, Outcome::limited("", 5000), 1000), 5002);
  EXPECT_EQ(outages.report(k_engine, Outcome::limited("", 5000), 1001), std::nullopt) << "another slot, the same limit";
  EXPECT_EQ(outages.report(k_engine, Outcome::finished(""), 1002), std::nullopt);
  EXPECT_EQ(outages.available_at(k_engine), 5002);
  EXPECT_EQ(outages.available_at({"other"}), 0);
}

TEST(Outages, WithoutAResetTheWaitGrowsToHalfAnHourAndStartsOverAfterSuccess) {
  Outages outages(Seconds(5));
  double time = 0;
  for (const double minutes : {5, 10, 20, 30, 30}) {
    EXPECT_EQ(outages.report(k_engine, Outcome::limited(""), time), time + 60 * minutes);
    time += 60 * minutes;
  }
  outages.report(k_engine, Outcome::finished(""), time);
  EXPECT_EQ(outages.report(k_engine, Outcome::limited(""), time), time + 300);
}

TEST(Outages, AResetInThePastDoesNotMakeItSpin) {
  Outages outages(Seconds(5));
  EXPECT_EQ(outages.report(k_engine, Outcome::limited("", 10), 1000), 1010);
  EXPECT_EQ(outages.report(k_engine, Outcome::limited("", 10), 1010), 1010 + 600);
}

TEST(Outages, ErrorsBackOffExponentiallyUntilItIsHopeless) {
  Outages outages(Seconds(4));
  double time = 0;
  for (double usual = 4; !outages.is_hopeless(k_engine); usual = std::min(2 * usual, 300.0)) {
    const double until = outages.report(k_engine, Outcome::transient(""), time).value();
    EXPECT_NEAR(until - time, usual, usual / 4);
    time = until;
  }
  EXPECT_GT(time, 2 * 3600);
}

class DollarAToken final : public CostModel {
  std::optional<double> price(const Usage& usage) const override {
    return usage.model == "known" ? std::optional<double>(usage.input) : std::nullopt;
  }
};

TEST(Budget, TheEnginesFigureWinsAndUnknownIsNotZero) {
  std::vector<std::unique_ptr<CostModel>> models;
  models.push_back(std::make_unique<DollarAToken>());
  const Budget budget({}, std::move(models));
  EXPECT_EQ(budget.price({.input = 3}, "known").cost_usd, 3);
  EXPECT_EQ(budget.price({.input = 3, .cost_usd = 0.5}, "known").cost_usd, 0.5);
  EXPECT_EQ(budget.price({.model = "new", .input = 3}, "known").cost_usd, std::nullopt);
}

TEST(Budget, HoldsTheRunAndEachTask) {
  Budget budget({.max_cost = 1, .max_task_cost = 0.75}, {});
  budget.charge("a", 0.5);
  EXPECT_EQ(budget.left_for("a"), 0.25);
  EXPECT_EQ(budget.left_for("b"), 0.5);
  budget.charge("a", 0.25);
  EXPECT_TRUE(budget.task_is_spent("a"));
  EXPECT_FALSE(budget.run_is_spent());
  budget.charge("b", 0.25);
  EXPECT_TRUE(budget.when_run_is_spent().stop_requested());
}

TEST(Iterations, AutoIsThirtyPerCentMoreAndAtLeastTwenty) {
  Iterations iterations(std::nullopt);
  iterations.allow_for(3);
  EXPECT_EQ(iterations.limit(), 20);
  iterations.allow_for(101);
  EXPECT_EQ(iterations.limit(), 132);
  Iterations one(1);
  one.take();
  EXPECT_THROW(one.take(), Halt);
}

}  // namespace
}  // namespace ralph
