#include <ctime>

#include "common/command_line.hpp"
#include "common/failure.hpp"
#include "common/json.hpp"
#include "common/usage_meter.hpp"
#include "replay.hpp"

namespace ralph::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Json, WhatIsMissingOrOfAnotherTypeIsEmpty) {
  JsonReader reader;
  const Json json = reader.read(R"({"text":"a\n","count":3,"negative":-1,"list":[true,null],"nothing":null})");
  EXPECT_EQ(json["text"].text(), "a\n");
  EXPECT_EQ(json["count"].count(), 3U);
  EXPECT_EQ(json["count"].number(), 3.0);
  EXPECT_TRUE(json["list"].items().at(0).is_true());
  EXPECT_EQ(json["list"].dump(), "[true,null]");
  EXPECT_FALSE(json["nothing"]);
  EXPECT_FALSE(json["text"]["deeper"]["still"]);
  EXPECT_EQ(json["count"].text(), "");
  EXPECT_EQ(json["negative"].count(), 0U);
  EXPECT_THAT(json["list"].members(), IsEmpty());
}

TEST(Json, RefusesWhatIsNotJson) {
  JsonReader reader;
  for (const std::string& text : Strings{"", "{", R"({"a":"\q"})", "{} {}", std::string(200000, '[')}) {
    EXPECT_FALSE(reader.read(text)) << text.substr(0, 20);
  }
}

TEST(Json, ReplacesOnlyTheBadCharacters) {
  JsonReader reader;
  EXPECT_EQ(reader.read("\"\xc3\xa9 \xc3 \\ud83d\\ude00 \\ude00 \\\\ud83d \\ud83d\"").text(),
            "\u00e9 \uFFFD \U0001F600 \uFFFD \\ud83d \uFFFD");
  EXPECT_EQ(json_string("\"\xff"), "\"\\\"\uFFFD\"");
}

TEST(CommandLine, ReplacesTheUsersOptionInEverySpelling) {
  CommandLine line(request_for("tool", {"-m", "a", "--keep", "--model=b", "--model", "--models", "word"}));
  EXPECT_THAT(line.option({"--model", "-m"}, "c").command().argv,
              ElementsAre("/bin/tool", "--model", "c", "--keep", "--models", "word"));
}

TEST(CommandLine, AValueNeverBecomesAnOption) {
  EXPECT_THAT(CommandLine(request_for("tool")).option({"--model"}, "--help").command().argv,
              ElementsAre("/bin/tool", "--model=--help"));
}

TEST(CommandLine, LeavesAVariableThatTheUserSet) {
  const ScopedVariable mine("RALPH_TEST_MINE", "1");
  CommandLine line(request_for("tool"));
  line.set_unless_inherited("RALPH_TEST_MINE", "2").set_unless_inherited("RALPH_TEST_OTHER", "3");
  EXPECT_THAT(line.command().environment, ElementsAre("RALPH_TEST_OTHER=3"));
}

TEST(Failure, ReadsWhenALimitLifts) {
  {
    const ScopedVariable zone("TZ", "EAST-2");
    tzset();
    constexpr int64_t k_noon = 1798884000;  // 2 January 2027, in that zone.
    EXPECT_EQ(reset_time("Please try again in 1.5s.", k_noon), k_noon + 2);
    EXPECT_EQ(reset_time("Your quota will reset after 1h2m3s.", k_noon), k_noon + 3723);
    EXPECT_EQ(reset_time("Try again in 2 days 5 minutes.", k_noon), k_noon + 2 * 86400 + 300);
    EXPECT_EQ(reset_time("or try again at 4:00 PM.", k_noon), k_noon + 4 * 3600 + 60);
    EXPECT_EQ(reset_time("or try again at Jan 3rd, 2027 12:00 PM.", k_noon), k_noon + 86400 + 60);
    EXPECT_EQ(reset_time("Claude AI usage limit reached|1798905600", k_noon), 1798905600);
    EXPECT_EQ(reset_time("Try again in a moment.", k_noon), 0);
  }
  tzset();
}

TEST(Failure, AKilledProgramIsNotJudgedByItsOldWarnings) {
  EXPECT_EQ(classify(Exit{1, "rate limit exceeded"}, "").kind, Kind::limited);
  EXPECT_EQ(classify(Exit{137, "rate limit exceeded"}, "").kind, Kind::failed);
}

TEST(UsageMeter, CountsInterleavedRequestsOnce) {
  UsageMeter meter;
  EXPECT_TRUE(meter.count("a", {"big", 10, 0, 0, 1}));
  EXPECT_TRUE(meter.count("b", {"small", 5, 0, 0, 1}));
  EXPECT_FALSE(meter.count("a", {"big", 10, 0, 0, 1}));
  EXPECT_TRUE(meter.count("a", {"", 0, 0, 0, 7}));
  EXPECT_THAT(meter.totals(), ElementsAre(Usage{"big", 10, 0, 0, 7}, Usage{"small", 5, 0, 0, 1}));
}

TEST(UsageMeter, DropsACostThatNoLongerCoversTheTokens) {
  UsageMeter meter;
  meter.replace({{"big", 10, 0, 0, 1, 0.5}});
  meter.count("a", {"big", 1});
  EXPECT_THAT(meter.totals(), ElementsAre(Usage{"big", 11, 0, 0, 1}));
}

}  // namespace
}  // namespace ralph::test
