#include "run/merge_queue.hpp"

#include <gtest/gtest.h>

#include <random>
#include <thread>
#include <utility>

namespace ralph {
namespace {

using Ticket = MergeQueue::Ticket;

TEST(MergeQueue, AnEntryBuildsOnTheOfferAheadAndSurvivesItsLanding) {
  MergeQueue queue;
  std::optional<Ticket> first(std::in_place, queue, std::stop_token());
  Ticket second(queue, {});
  EXPECT_EQ(first->commit_ahead(), std::nullopt);
  first->offer("a");
  EXPECT_EQ(second.commit_ahead(), "a");
  first->landed();
  first.reset();
  EXPECT_TRUE(second.wait_for_turn());
}

TEST(MergeQueue, AWithdrawnOfferVoidsAllBehindItAndNoneAhead) {
  MergeQueue queue;
  Ticket ahead(queue, {});
  std::optional<Ticket> failing(std::in_place, queue, std::stop_token());
  Ticket behind(queue, {});
  Ticket last(queue, {});
  failing->offer("b");
  failing.reset();
  EXPECT_TRUE(ahead.wait_for_turn());
  EXPECT_TRUE(behind.token().stop_requested());
  EXPECT_FALSE(last.wait_for_turn());
}

TEST(MergeQueue, AnEntryThatNeverOfferedLeavesTheOthersAlone) {
  MergeQueue queue;
  Ticket first(queue, {});
  Ticket second(queue, {});
  first.step_aside();
  EXPECT_TRUE(second.wait_for_turn());
}

TEST(MergeQueue, StoppingTheRunEndsAWait) {
  MergeQueue queue;
  const Ticket first(queue, {});
  std::stop_source stop;
  Ticket second(queue, stop.get_token());
  const std::jthread stopper([&] { stop.request_stop(); });
  EXPECT_FALSE(second.wait_for_turn());
}

// A commit here is the list of all the work in it, so whatever lands must extend the tip by exactly its own part.
TEST(MergeQueue, WhatLandsAlwaysStandsOnWhatHasLanded) {
  MergeQueue queue;
  std::mutex mutex;
  std::string tip = "|";
  const auto read_tip = [&] {
    const std::lock_guard lock(mutex);
    return tip;
  };
  const auto work = [&](char name) {
    std::mt19937 random(name);
    for (int landed = 0; landed < 50;) {
      Ticket ticket(queue, {});
      const std::optional<std::string> ahead = ticket.commit_ahead();
      const std::string base = ahead ? *ahead : read_tip();
      ticket.offer(base + name);
      if (ticket.wait_for_turn() && random() % 4 != 0) {
        const std::lock_guard lock(mutex);
        EXPECT_EQ(base, std::exchange(tip, base + name));
        ticket.landed();
        ++landed;
      }
    }
  };
  {
    std::vector<std::jthread> workers;
    for (const char name : std::string("abcdef")) {
      workers.emplace_back(work, name);
    }
  }
  EXPECT_EQ(tip.size(), 1 + 6 * 50);
}

}  // namespace
}  // namespace ralph
