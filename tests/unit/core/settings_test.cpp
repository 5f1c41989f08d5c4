#include <gmock/gmock.h>

#include "cli/options/command_line.hpp"
#include "cli/views/width.hpp"
#include "scratch_folder.hpp"

namespace ralph {
namespace {

Config with_file(const std::string& text, Config config = {}, Config::Layer layer = Config::Layer::project_file) {
  const ScratchFolder folder;
  replace_file(folder.path / "c", text);
  read_settings_file(folder.path / "c", "c.yaml", layer, config);
  return config;
}

TEST(Settings, OptionsWinOverTheProjectWhichWinsOverTheUser) {
  Config config = parse_command_line({"-m", "5", "--tool=x", "--", "--max", "9"}).config;
  config = with_file("max_iterations: 1\nmodel: a\ntimeout: 2h\nroles: {review: r, plan: p}", config,
                     Config::Layer::user_file);
  config = with_file("model: b\nroles: {review: s}", config);
  EXPECT_EQ(config.count("max_iterations"), 5);
  EXPECT_EQ(config.text("engine"), "x");
  EXPECT_EQ(config.text("model"), "b");
  EXPECT_EQ(config.seconds("timeout"), Seconds(7200));
  EXPECT_EQ(config.list(k_passed_on), (Strings{"--max", "9"}));
  ASSERT_EQ(config.merged_entries("roles").size(), 2);
  EXPECT_EQ(config.merged_entries("roles")[1].value, "s");
}

TEST(Settings, AFileFromWindowsReadsTheSame) {
  const Config config = with_file("\xEF\xBB\xBFreview: Yes\r\nchecks:\r\n  t: make é\r\nmax_cost: $2.50");
  EXPECT_TRUE(config.flag("review"));
  EXPECT_EQ(config.list("checks"), Strings{"make é"});
  EXPECT_EQ(config.dollars("max_cost"), 2.5);
  EXPECT_TRUE(with_file("# Old line ends\rreview: true\r").flag("review"));
}

TEST(Settings, WhatIsWrongIsNamedWithItsLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"model: a\nmax_retrys: 1", "c.yaml:2: there is no setting `max_retrys`. Did you mean `max_retries`?"},
      {"max_retries: -1", "c.yaml:1: `max_retries` needs a whole number"},
      {"timeout: soon", "needs a time"},
      {"model: a\nmodel: b", "c.yaml:2: `model` is given twice"},
      {"checks: make", "`checks` needs `name: value` lines"},
      {"checks:\n  t: ! grep x y", "c.yaml:2: the value of `checks.t` starts with `!`"},
      {"checks: &a\n  t: *a", "nested too deeply"},
      {"no_sandbox: true", "a repository may not set"},
      {"model: \xff", "not UTF-8"},
      {"a: [", "not valid YAML"},
      {"- a", "settings are `key: value` lines"}};
  for (const auto& entry : cases) {
    EXPECT_THAT([&] { with_file(entry.first); }, testing::ThrowsMessage<Error>(testing::HasSubstr(entry.second)))
        << entry.first;
  }
}

TEST(CommandLine, NeitherGuessesNorWraps) {
  EXPECT_EQ(parse_command_line({"--dry"}).unknown_flags, Strings{"--dry"});
  EXPECT_THROW(parse_command_line({"--max-retries", "-1"}), Error);
  EXPECT_THROW(parse_command_line({"--max-cost", "0"}), Error);
  EXPECT_THROW(parse_command_line({"--model", "--parallel"}), Error);
}

TEST(Terminal, FitsWideCharacters) {
  EXPECT_EQ(fit("添加登录", 6), "添加… ");
  EXPECT_EQ(fit("é", 3), "é  ");
}

}  // namespace
}  // namespace ralph
