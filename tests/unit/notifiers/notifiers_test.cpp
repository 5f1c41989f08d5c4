#include <gmock/gmock.h>

#include "../../support/http_server.hpp"
#include "common/json.hpp"
#include "forgetful_server.hpp"
#include "host/plugins.hpp"

namespace ralph {
namespace {

using test::HttpReply;
using test::HttpServer;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const Notification k_failure{"task_failed", "T-1 failed", R"({"type":"task_failed","task":"T-1"})", true};

Notification saying(std::string summary) { return {"task_landed", std::move(summary), "{}", false}; }

class Notifiers : public testing::Test {
protected:
  // The developer's own addresses must never be used.
  Notifiers() {
    for (const char* name : {"RALPH_SLACK_URL", "RALPH_DISCORD_URL", "RALPH_NTFY_URL", "RALPH_NTFY_TOKEN",
                             "RALPH_WEBHOOK_URL", "RALPH_WEBHOOK_TOKEN"}) {
      unsetenv(name);
    }
  }

  std::unique_ptr<Notifier> notifier(const std::string& name, const std::string& url) {
    m_plugins.add_setting(name, {"url", url});
    return m_plugins.notifier(name);
  }

  test::HttpRequest sent_by(const std::string& name, const Notification& notification) {
    const HttpServer server({HttpReply{}});
    notifier(name, server.url("/secret"))->notify(notification);
    return server.requests().at(0);
  }

  template <class Action>
  static std::string error_of(Action action) {
    try {
      action();
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), AllOf(Not(HasSubstr("secret")), Not(HasSubstr("127.0.0.1"))));
      return error.what();
    }
    return "no error";
  }

  Plugins m_plugins{{RALPH_BUILD_DIR "/lib/ralph/plugins"}, [](std::string_view) {}};
  JsonReader m_reader;
};

TEST_F(Notifiers, SlackPingsNobodyAndReadsNoMarkup) {
  const Json body = m_reader.read(sent_by("slack", saying("<!channel> & <@U1> @here *a* \"b\"")).body);
  EXPECT_EQ(body["text"].text(), "&lt;!channel&gt; &amp; &lt;@U1&gt; @\u200Bhere *a* \"b\"");
  EXPECT_EQ(body["mrkdwn"].dump(), "false");
  EXPECT_EQ(body["unfurl_links"].dump(), "false");
}

TEST_F(Notifiers, DiscordPingsNobodyAndReadsNoMarkup) {
  const test::HttpRequest request = sent_by("discord", saying("@everyone <@1> [a](b:c) \\*d*\n# e"));
  const Json body = m_reader.read(request.body);
  EXPECT_EQ(body["content"].text(), "\\@everyone \\<\\@1\\> \\[a](b\\:c) \\\\\\*d\\*\n\\# e");
  EXPECT_EQ(body["allowed_mentions"].dump(), R"({"parse":[]})");
  EXPECT_EQ(request.target, "/secret?wait=true");
}

TEST_F(Notifiers, LongTextIsCutToEachServicesLimit) {
  const Notification long_one = saying(std::string(9000, 'x'));
  EXPECT_EQ(m_reader.read(sent_by("slack", long_one).body)["text"].text().size(), 4000);
  EXPECT_EQ(m_reader.read(sent_by("discord", long_one).body)["content"].text().size(), 2000);
  EXPECT_EQ(sent_by("ntfy", long_one).body.size(), 4095);
}

TEST_F(Notifiers, NtfyRaisesThePriorityOfWhatNeedsAPerson) {
  m_plugins.add_setting("ntfy", {"token", "tk_1"});
  const test::HttpRequest request = sent_by("ntfy", k_failure);
  EXPECT_EQ(request.body, "T-1 failed");
  EXPECT_EQ(request.headers.at("x-priority"), "high");
  EXPECT_EQ(request.headers.at("authorization"), "Bearer tk_1");
  EXPECT_FALSE(sent_by("ntfy", saying("landed")).headers.contains("x-priority"));
}

TEST_F(Notifiers, NtfyNeedsATopic) {
  EXPECT_THAT(error_of([&] { notifier("ntfy", "http://127.0.0.1"); }), HasSubstr("topic"));
}

TEST_F(Notifiers, TheWebhookGetsTheEventUnchanged) {
  const test::HttpRequest request = sent_by("webhook", k_failure);
  EXPECT_EQ(request.method, "POST");
  EXPECT_EQ(request.body, k_failure.json);
  EXPECT_EQ(request.headers.at("content-type"), "application/json");
  EXPECT_EQ(request.headers.at("x-ralph-event"), "task_failed");
  EXPECT_FALSE(request.headers.contains("authorization"));
}

TEST_F(Notifiers, AddressesArePersonalAndSecret) {
  for (const auto& [name, variable] : {std::pair{"slack", "RALPH_SLACK_URL"},
                                       {"discord", "RALPH_DISCORD_URL"},
                                       {"ntfy", "RALPH_NTFY_URL"},
                                       {"webhook", "RALPH_WEBHOOK_URL"}}) {
    const PluginInfo& info = m_plugins.catalog().get(PluginKind::notifier, name).info;
    EXPECT_EQ(info.rank, 0);
    EXPECT_THAT(info.secrets, testing::Contains(variable));
    EXPECT_THAT(info.settings, testing::Each(testing::Field(&SettingInfo::personal, true)));
    EXPECT_THAT(error_of([&, name = name] { m_plugins.notifier(name); }), HasSubstr(variable));
    EXPECT_THAT(error_of([&, name = name] { notifier(name, "file:///secret"); }), HasSubstr("not an http"));
  }
}

TEST_F(Notifiers, TheEnvironmentWinsOverTheSettings) {
  const HttpServer server({HttpReply{}});
  setenv("RALPH_SLACK_URL", server.url("/environment").c_str(), 1);
  notifier("slack", server.url("/settings"))->notify(k_failure);
  EXPECT_EQ(server.requests().at(0).target, "/environment");
}

TEST_F(Notifiers, AShortLimitOrAFaultIsWaitedOut) {
  const HttpServer server({{429, "", {"Retry-After: 0.05"}}, {503}, {204}});
  notifier("discord", server.url())->notify(k_failure);
  EXPECT_EQ(server.requests().size(), 3);
}

TEST_F(Notifiers, ALongLimitIsRespectedByLaterMessagesToo) {
  const HttpServer server({HttpReply{429, "", {"Retry-After: 3600"}}});
  const auto slack = notifier("slack", server.url("/secret"));
  EXPECT_THAT(error_of([&] { slack->notify(k_failure); }), HasSubstr("429"));
  EXPECT_THAT(error_of([&] { slack->notify(k_failure); }), HasSubstr("pause"));
  EXPECT_EQ(server.requests().size(), 1);
}

TEST_F(Notifiers, ARemovedWebhookIsNotUsedAgain) {
  const HttpServer server({HttpReply{404, "Cannot POST /secret"}});
  const auto discord = notifier("discord", server.url("/secret"));
  EXPECT_THAT(error_of([&] { discord->notify(k_failure); }), HasSubstr("404"));
  EXPECT_THAT(error_of([&] { discord->notify(k_failure); }), HasSubstr("404"));
  EXPECT_EQ(server.requests().size(), 1);
}

TEST_F(Notifiers, AUsersOwnServerGetsTheNextEventAfterARefusal) {
  const HttpServer server({HttpReply{404}, HttpReply{200}});
  const auto webhook = notifier("webhook", server.url("/secret"));
  EXPECT_THAT(error_of([&] { webhook->notify(k_failure); }), HasSubstr("404"));
  webhook->notify(k_failure);
  EXPECT_EQ(server.requests().size(), 2);
}

TEST_F(Notifiers, AMessageThatMayHaveArrivedIsNotRepeated) {
  const HttpServer server({HttpReply{.ending = HttpReply::Ending::cut}});
  EXPECT_NE(error_of([&] { notifier("webhook", server.url("/secret"))->notify(k_failure); }), "no error");
  EXPECT_EQ(server.requests().size(), 1);
}

TEST_F(Notifiers, AMessageIsNotRepeatedWhenAConnectionThatWasKeptOpenDies) {
  const ForgetfulServer server;
  const auto ntfy = notifier("ntfy", server.url() + "/secret");
  ntfy->notify(saying("first."));
  EXPECT_NE(error_of([&] { ntfy->notify(saying("second.")); }), "no error");
  EXPECT_EQ(server.messages(), 2);
}

TEST_F(Notifiers, TriesAreLimited) {
  HttpServer server({HttpReply{500}});
  const auto webhook = notifier("webhook", server.url("/secret"));
  EXPECT_THAT(error_of([&] { webhook->notify(k_failure); }), HasSubstr("500"));
  EXPECT_EQ(server.requests().size(), 3);
  server.stop();
  EXPECT_THAT(error_of([&] { webhook->notify(k_failure); }), HasSubstr("cannot be reached"));
}

TEST_F(Notifiers, ASilentServerIsGivenUpOn) {
  const HttpServer server({HttpReply{.ending = HttpReply::Ending::stalled}});
  EXPECT_THAT(error_of([&] { notifier("webhook", server.url("/secret"))->notify(k_failure); }), HasSubstr("in time"));
}

// PATH holds nothing but a scratch folder.
class Desktop : public Notifiers {
protected:
  Desktop() {
    fs::create_directories(m_folder);
    setenv("PATH", m_folder.c_str(), 1);
  }
  ~Desktop() override { fs::remove_all(m_folder); }

  void install(const std::string& script) const {
    replace_file(m_folder / "notify-send", "#!/bin/sh\n" + script);
    fs::permissions(m_folder / "notify-send", fs::perms::owner_all);
  }

  fs::path m_folder = fs::path(testing::TempDir()) / ("ralph-desktop-" + std::to_string(getpid()));
};

TEST_F(Desktop, TextIsNeitherAnOptionNorMarkup) {
  install(R"(printf '%s\n' "$@" >"$PATH/arguments")");
  m_plugins.notifier("desktop")->notify({"task_failed", "--help <b>$(a)</b> & \\n", "{}", true});
  EXPECT_EQ(read_file(m_folder / "arguments"),
            "--app-name=ralph\n--urgency=critical\n--\nralph\n--help &lt;b&gt;$(a)&lt;/b&gt; &amp; \\\\n\n");
}

TEST_F(Desktop, SaysWhatIsMissing) {
  const auto desktop = m_plugins.notifier("desktop");
  EXPECT_THAT(error_of([&] { desktop->notify(k_failure); }), HasSubstr("libnotify"));
  install("exit 1");
  EXPECT_THAT(error_of([&] { desktop->notify(k_failure); }), HasSubstr("desktop session"));
}

}  // namespace
}  // namespace ralph
