#include "../../support/http_server.hpp"
#include "common/json.hpp"
#include "ollama/ollama_engine.hpp"
#include "ollama_fixture.hpp"

namespace ralph::ollama {
namespace {

using Kind = Outcome::Kind;
using test::HttpReply;
using testing::ElementsAre;
using testing::HasSubstr;

HttpReply replay(const std::string& name, int status = 200) { return {status, recording(name)}; }

// The recorded call of `write_file`, under the name that the tool has here.
HttpReply write_call() {
  std::string body = recording("chat-tool-call");
  return {200, body.erase(body.find("_file"), 5)};
}

HttpReply error_reply(int status, const std::string& error) {
  return {status, json_object({{"error", json_string(error)}})};
}

class Ollama : public InWorkspace {
protected:
  // The server describes the model, and then gives these replies.
  Outcome chat(std::vector<HttpReply> replies) {
    replies.insert(replies.begin(), replay("show"));
    return run_against(test::HttpServer(std::move(replies)));
  }

  Outcome run_against(const test::HttpServer& server) {
    m_settings.entries.push_back({"url", server.url()});
    m_request.folder = m_workspace;
    Outcome outcome = OllamaEngine(m_settings).run(m_request, m_session);
    m_sent = server.requests();
    return outcome;
  }

  Json last_request() { return m_reader.read(m_sent.back().body); }

  Settings m_settings;
  Request m_request{.prompt = "Create hello.txt", .model = "toy"};
  std::vector<test::HttpRequest> m_sent;
  JsonReader m_reader;
};

TEST_F(Ollama, CarriesOutCallsUntilTheModelAnswers) {
  const Outcome outcome = chat({write_call(), replay("chat-text")});

  EXPECT_EQ(outcome.kind, Kind::finished);
  EXPECT_EQ(outcome.message, "Done. All good.");
  EXPECT_EQ(read_file(m_workspace / "hello.txt"), "hello");
  EXPECT_THAT(m_session.totals(), ElementsAre(Usage{"toy", 37 + 12, 0, 0, 5 + 4, 0.0}));
  const std::vector<Json> messages = last_request()["messages"].items();
  ASSERT_EQ(messages.size(), 4);
  EXPECT_EQ(messages[1]["content"].text(), "Create hello.txt");
  EXPECT_EQ(messages[2]["tool_calls"].items().at(0)["function"]["arguments"]["path"].text(), "hello.txt");
  EXPECT_EQ(messages[3].dump(),
            R"({"role":"tool","content":"Written.","tool_name":"write","tool_call_id":"call_e5gs6dl3"})");
}

TEST_F(Ollama, SetsTheContextAndForbidsSilentTruncation) {
  m_settings.entries = {{"options.num_ctx", "99999"}, {"options.temperature", "1"}, {"options.seed", "7"}};
  m_request.arguments = {"temperature=0.5"};
  chat({replay("chat-text")});

  const Json request = last_request();
  EXPECT_EQ(request["options"].dump(), R"({"seed":7,"temperature":0.5,"num_ctx":32768})");
  EXPECT_EQ(request["truncate"].dump(), "false");
  EXPECT_EQ(request["shift"].dump(), "false");
  EXPECT_EQ(request["tools"].items().size(), 5);
}

TEST_F(Ollama, AnEmptyOrCutReplyIsNotAnAnswer) {
  EXPECT_EQ(chat({replay("chat-unknown-tool"), replay("num-predict"), replay("chat-text")}).message, "Done. All good.");
  EXPECT_THAT(m_sent.at(2).body, HasSubstr("no valid tool call"));
  EXPECT_THAT(m_sent.at(3).body, HasSubstr("cut off"));
  EXPECT_EQ(chat({replay("chat-unknown-tool")}).kind, Kind::failed);
  EXPECT_EQ(m_sent.size(), 1 + 3);
}

TEST_F(Ollama, AMalformedCallIsTheModelsFaultWhateverItSays) {
  EXPECT_EQ(chat({error_reply(500, "error parsing tool call: raw='usage limit'"), replay("chat-text")}).kind,
            Kind::finished);
}

TEST_F(Ollama, StopsAtTheTurnLimit) {
  m_settings.entries = {{"max_turns", "3"}};
  const Outcome outcome = chat({write_call()});
  EXPECT_EQ(outcome.kind, Kind::failed);
  EXPECT_THAT(outcome.message, HasSubstr("after 3 turns"));
  EXPECT_EQ(m_sent.size(), 1 + 3);
}

TEST_F(Ollama, ALongConversationStaysWithinTheContextAndKeepsTheTask) {
  replace_file(m_workspace / "long", std::string(1900, 'x'));
  m_settings.entries = {{"options.num_ctx", "4096"}};
  const std::string read_call =
      R"({"message":{"tool_calls":[{"function":{"name":"read","arguments":{"path":"long"}}}]},"done":true})";
  std::vector<HttpReply> replies(60, {200, read_call});
  replies.push_back(replay("chat-text"));

  EXPECT_EQ(chat(replies).kind, Kind::finished);
  for (const test::HttpRequest& request : std::span(m_sent).subspan(2)) {
    EXPECT_LT(request.body.size(), 4096 * 3);
    const std::vector<Json> messages = m_reader.read(request.body)["messages"].items();
    EXPECT_EQ(messages.at(1)["content"].text(), "Create hello.txt");
    EXPECT_EQ(messages.at(2)["role"].text(), "assistant");
    EXPECT_EQ(messages.back()["content"].text().size(), 1900);
  }
}

TEST_F(Ollama, TrimsAndAsksAgainWhenTheServerFindsItTooLong) {
  const HttpReply too_long = replay("overflow-truncate-false", 400);
  EXPECT_EQ(chat({write_call(), write_call(), too_long, replay("chat-text")}).kind, Kind::finished);
  EXPECT_LT(m_sent.at(4).body.size(), m_sent.at(3).body.size());

  const Outcome outcome = chat({write_call(), too_long});
  EXPECT_EQ(outcome.kind, Kind::failed);
  EXPECT_THAT(outcome.message, HasSubstr("does not fit in a context of 32768 tokens"));
}

TEST_F(Ollama, ABrokenStreamIsTransientAndItsCallsAreNotCarriedOut) {
  const std::string call = write_call().body.substr(0, write_call().body.find('\n') + 1);
  EXPECT_EQ(chat({{200, call}}).kind, Kind::transient);
  EXPECT_EQ(chat({{200, call, {}, HttpReply::Ending::cut}}).kind, Kind::transient);
  EXPECT_EQ(chat({{200, call + R"({"error":"the runner stopped"})"}}).kind, Kind::transient);
  EXPECT_FALSE(fs::exists(m_workspace / "hello.txt"));
}

TEST_F(Ollama, ErrorsSayWhatToDo) {
  const auto fix_when_shown = [&](const HttpReply& reply) { return run_against(test::HttpServer({reply})).fix; };
  EXPECT_THAT(fix_when_shown(replay("missing-model", 404)), HasSubstr("ollama pull toy"));
  EXPECT_THAT(fix_when_shown({200, R"({"capabilities":["completion"]})"}), HasSubstr("lists tools"));
  EXPECT_THAT(fix_when_shown({404, "404 page not found"}), HasSubstr("OLLAMA_HOST"));
  EXPECT_THAT(fix_when_shown({200, "<html>"}), HasSubstr("OLLAMA_HOST"));
  EXPECT_THAT(chat({replay("no-tool-support", 400)}).fix, HasSubstr("lists tools"));
  EXPECT_THAT(chat({error_reply(500, "model requires more system memory")}).fix, HasSubstr("smaller model"));
  EXPECT_THAT(chat({error_reply(401, "unauthorized")}).fix, HasSubstr("ollama signin"));
  EXPECT_EQ(chat({error_reply(429, "later")}).kind, Kind::limited);
  EXPECT_EQ(chat({error_reply(503, "server busy")}).kind, Kind::transient);
  EXPECT_EQ(chat({{502, "Bad Gateway"}}).kind, Kind::transient);
}

TEST_F(Ollama, AServerThatWasNeverThereNeedsAPersonAndOneThatWentAwayIsWaitedFor) {
  test::HttpServer server({replay("show"), replay("chat-text")});
  const OllamaEngine engine({{{"url", server.url()}}});
  m_request.folder = m_workspace;
  EXPECT_EQ(engine.run(m_request, m_session).kind, Kind::finished);
  server.stop();
  EXPECT_EQ(engine.run(m_request, m_session).kind, Kind::transient);
  EXPECT_THAT(run_against(server).fix, HasSubstr("ollama serve"));
}

TEST_F(Ollama, WithNoModelNamedItTakesTheOnlyOne) {
  m_request.model = "";
  EXPECT_THAT(run_against(test::HttpServer({replay("tags")})).fix, HasSubstr("toy:latest, toy-notools:latest"));
  EXPECT_THAT(run_against(test::HttpServer({replay("tags-empty")})).fix, HasSubstr("ollama pull"));
  run_against(test::HttpServer({{200, R"({"models":[{"name":"only"}]})"}, replay("show"), replay("chat-text")}));
  EXPECT_EQ(last_request()["model"].text(), "only");
}

TEST_F(Ollama, ACloudModelIsNotFree) {
  m_request.model = "toy:cloud";
  chat({replay("chat-text")});
  EXPECT_THAT(m_session.totals(), ElementsAre(Usage{"toy:cloud", 12, 0, 0, 4}));
}

TEST_F(Ollama, ADryRunUsesNoNetwork) {
  m_session.is_stopping = true;
  EXPECT_EQ(chat({replay("chat-text")}).kind, Kind::failed);
  EXPECT_THAT(m_sent, testing::IsEmpty());
}

TEST_F(Ollama, StopsBetweenTwoCalls) {
  m_session.on_start = [&](test::FakeProcess&) { m_session.is_stopping = true; };
  const std::string call = R"({"function":{"name":"run","arguments":{"command":"true"}}})";
  EXPECT_EQ(chat({{200, R"({"done":true,"message":{"tool_calls":[)" + call + "," + call + "]}}"}}).kind, Kind::failed);
  EXPECT_EQ(m_session.commands.size(), 1);
}

TEST_F(Ollama, ArgumentsAreOptions) {
  m_request.arguments = {"--verbose"};
  EXPECT_THAT(chat({}).fix, HasSubstr("NAME=VALUE"));
}

TEST(OllamaConfig, ReadsAddressesAsOllamaDoes) {
  const auto address = [](const char* host) {
    setenv("OLLAMA_HOST", host, 1);
    return Config::read({}).server.text;
  };
  EXPECT_EQ(address("box"), "http://box:11434/");
  EXPECT_EQ(address(":8080"), "http://127.0.0.1:8080/");
  EXPECT_EQ(address("[::1]"), "http://[::1]:11434/");
  EXPECT_EQ(address("box:1/models"), "http://box:1/models/");
  EXPECT_EQ(address("https://box/"), "https://box/");
  EXPECT_EQ(address(""), "http://127.0.0.1:11434/");
}

TEST(OllamaConfig, RefusesBadValues) {
  for (const Setting& setting : std::vector<Setting>{{"url", "ftp://box"},
                                                     {"max_turns", "0"},
                                                     {"command_timeout", "-1"},
                                                     {"options.num_ctx", "32k"},
                                                     {"options", "hot"}}) {
    EXPECT_THROW(Config::read({{setting}}), Error) << setting.key;
  }
}

}  // namespace
}  // namespace ralph::ollama
