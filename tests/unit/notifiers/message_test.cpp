#include "delivery/message.hpp"

#include <gtest/gtest.h>

namespace ralph::delivery {
namespace {

TEST(FitMessage, KeepsWhatFitsExactly) { EXPECT_EQ(fit_message("a\tb\nc", 5), "a\tb\nc"); }

TEST(FitMessage, NeverSplitsACharacter) {
  EXPECT_EQ(fit_message("日本語です", 12), "日本語…");
  EXPECT_EQ(fit_message("日本語です", 11), "日本…");
}

TEST(FitMessage, CountsEscapesAndNeverSplitsOne) {
  const Escape escapes[] = {{"&", "&amp;"}};
  EXPECT_EQ(fit_message("a&&&", 16, escapes), "a&amp;&amp;&amp;");
  EXPECT_EQ(fit_message("a&&&", 13, escapes), "a&amp;…");
}

TEST(FitMessage, BlanksControlCharacters) { EXPECT_EQ(fit_message({"a\0b\x1b[2J", 7}, 99), "a b [2J"); }

}  // namespace
}  // namespace ralph::delivery
