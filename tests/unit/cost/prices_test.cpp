#include <gmock/gmock.h>

#include <fstream>

#include "host/plugins.hpp"

namespace ralph {
namespace {

using testing::DoubleEq;
using testing::HasSubstr;
using testing::Optional;
using testing::ThrowsMessage;

constexpr uint64_t k_million = 1'000'000;

std::optional<double> price_of(const Usage& usage, const std::vector<Setting>& settings = {}) {
  Plugins plugins({RALPH_BUILD_DIR "/lib/ralph/plugins"}, [](std::string_view) {});
  for (const Setting& setting : settings) {
    plugins.add_setting("prices", setting);
  }
  return plugins.cost_model("prices")->price(usage);
}

std::optional<double> input_rate(const std::string& model, const std::vector<Setting>& settings = {}) {
  return price_of({.model = model, .input = k_million}, settings);
}

TEST(Prices, ChargesEachKindOfTokenAtItsOwnRate) {
  EXPECT_THAT(price_of({"claude-opus-5-6", 1000, 20'000, 3000, 400}), Optional(DoubleEq(0.031)));
}

TEST(Prices, ACacheRateThatIsNotListedIsThatOfInput) {
  EXPECT_EQ(price_of({.model = "qwen3-coder-plus", .cache_read = k_million, .cache_write = 2 * k_million}), 3);
}

TEST(Prices, EveryRowOfTheTableIsReachedByItsName) {
  std::ifstream table(RALPH_SOURCE_DIR "/plugins/cost/prices/prices.txt");
  int rows = 0;
  for (std::string line; std::getline(table, line);) {
    if (!line.empty() && line[0] != '#') {
      const std::string model = line.substr(0, line.find(' '));
      EXPECT_THAT(input_rate(model), Optional(DoubleEq(std::stod(line.substr(model.size()))))) << model;
      EXPECT_GT(price_of({.model = model, .output = k_million}), input_rate(model)) << model;
      ++rows;
    }
  }
  EXPECT_GT(rows, 30);
}

TEST(Prices, KnowsAModelHoweverItIsSpelled) {
  for (const char* name :
       {"claude-opus-4-5[1m]", "claude-opus-4-5-20251101", "claude-opus-4-5-20251101[1m]", "anthropic/claude-opus-4-5",
        "openrouter/anthropic/claude-opus-4.5", "Claude Opus 4.5", "us.anthropic.claude-opus-4-5-20251101-v1:0",
        "claude-opus-4-5@20251101", "claude-opus-4-6-thinking", "gpt-5.5-2026-04-23", "gpt-5.5-high"}) {
    EXPECT_EQ(input_rate(name), 5) << name;
  }
  EXPECT_EQ(input_rate("models/gemini-3.1-pro-preview-customtools"), 2);
}

TEST(Prices, ASimilarNameIsUnknownRatherThanFreeOrGuessed) {
  for (const char* name : {"", "auto", "default", "/", "claude-opus-5-7", "claude-opus-5-6-fast", "gpt-5.5-pro",
                           "gemini-2.5-flash-lite", "z-ai/glm-5.3:free"}) {
    EXPECT_EQ(input_rate(name), std::nullopt) << name;
    EXPECT_EQ(price_of({.model = name}), std::nullopt) << name;
  }
}

TEST(Prices, ASettingChangesOneRateAndKeepsTheOthers) {
  const std::vector<Setting> settings{{"models.gemini-2.5-pro.input", "3"}};
  EXPECT_EQ(price_of({.model = "google/gemini-2.5-pro", .input = k_million, .output = k_million}, settings), 13);
}

TEST(Prices, TheMostExactNameWins) {
  const std::vector<Setting> settings{{"models.gateway/gpt-5.5.input", "7"}, {"models.claude-opus-5[1m].input", "9"}};
  EXPECT_EQ(input_rate("gateway/gpt-5.5-high", settings), 7);
  EXPECT_EQ(input_rate("gpt-5.5", settings), 5);
  EXPECT_EQ(input_rate("claude-opus-5[1m]", settings), 9);
  EXPECT_EQ(input_rate("claude-opus-5", settings), 5);
}

TEST(Prices, SettingsAddAModelWhichMayBeFree) {
  EXPECT_EQ(input_rate("own-1.5", {{"models.own-1.5.input", "0"}, {"models.own-1.5.output", "0"}}), 0);
}

TEST(Prices, TheDefaultPricesOnlyWhatIsNotListed) {
  const std::vector<Setting> settings{{"models.default.input", "11"}, {"models.default.output", "12"}};
  EXPECT_EQ(input_rate("", settings), 11);
  EXPECT_EQ(input_rate("unheard-of", settings), 11);
  EXPECT_EQ(input_rate("gpt-5.5", settings), 5);
}

TEST(Prices, BadSettingsAreNamed) {
  const auto refuses = [](const Setting& setting, const std::string& words) {
    EXPECT_THAT([&] { input_rate("", {setting}); }, ThrowsMessage<Error>(HasSubstr(words))) << setting.key;
  };
  for (const char* value : {"", "$2", "2,50", "-1", "nan", "inf"}) {
    refuses({"models.gpt-5.5.input", value}, "`plugins.prices.models.gpt-5.5.input` is `");
  }
  for (const char* key : {"models", "models.input", "models.gpt-5.5", "models.gpt-5.5.inptu"}) {
    refuses({key, "1"}, "is not a price");
  }
  refuses({"models.own.input", "1"}, "give both `input` and `output`");
}

}  // namespace
}  // namespace ralph
