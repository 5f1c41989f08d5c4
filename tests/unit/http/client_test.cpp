#include "http/client.hpp"

#include <gmock/gmock.h>

#include "../../support/http_server.hpp"

namespace ralph::http {
namespace {

using test::HttpReply;
using test::HttpServer;
using testing::HasSubstr;
using testing::Not;

Failure failure_of(const Request& request) {
  try {
    Client().send(request);
  } catch (const Failure& failure) {
    EXPECT_THAT(failure.what(), Not(HasSubstr("secret")));
    EXPECT_THAT(failure.what(), Not(HasSubstr("127.0.0.1")));
    return failure;
  }
  throw std::logic_error("the request succeeded");
}

TEST(HttpClient, SendsAndReceivesHeadersAndBodies) {
  const HttpServer server({HttpReply{201, "made", {"ETag:  \"v1\" "}}});
  const std::string body = std::string(2'000'000, 'x') + '\0' + "end";

  const Response response =
      Client().send({.method = "PATCH", .url = server.url("/a?b=c"), .headers = {{"X-Key", "value"}}, .body = body});

  EXPECT_EQ(response.status, 201);
  EXPECT_EQ(response.body, "made");
  EXPECT_EQ(response.header("etag"), "\"v1\"");
  EXPECT_EQ(response.header("Link"), "");
  const test::HttpRequest seen = server.requests().at(0);
  EXPECT_EQ(seen.method, "PATCH");
  EXPECT_EQ(seen.target, "/a?b=c");
  EXPECT_EQ(seen.headers.at("x-key"), "value");
  EXPECT_TRUE(seen.body == body);
}

TEST(HttpClient, StreamsOnlyASuccessfulBody) {
  const HttpServer server({{200, "good"}, {500, "bad"}});
  std::string streamed;
  const Request request{.url = server.url(), .on_body = [&](std::string_view piece) { streamed += piece; }};
  Client client;

  EXPECT_EQ(client.send(request).body, "");
  EXPECT_EQ(client.send(request).body, "bad");
  EXPECT_EQ(streamed, "good");
}

TEST(HttpClient, PassesOnWhatTheReaderThrowsAndStaysUsable) {
  const HttpServer server({HttpReply{200, "body"}});
  Client client;
  EXPECT_THROW(client.send({.url = server.url(), .on_body = [](auto) { throw std::range_error("no"); }}),
               std::range_error);
  EXPECT_EQ(client.send({.url = server.url()}).body, "body");
}

TEST(HttpClient, IsCancelledWhileTheServerIsSilent) {
  const HttpServer server({HttpReply{.body = "start", .ending = HttpReply::Ending::stalled}});
  bool started = false;
  const Request request{
      .url = server.url("/secret"), .cancelled = [&] { return started; }, .on_body = [&](auto) { started = true; }};
  EXPECT_EQ(failure_of(request).kind(), Failure::Kind::cancelled);
}

TEST(HttpClient, ARequestCancelledAtOnceIsNeverSent) {
  const HttpServer server({HttpReply{}});
  EXPECT_EQ(failure_of({.url = server.url(), .cancelled = [] { return true; }}).kind(), Failure::Kind::cancelled);
  Client().send({.url = server.url()});
  EXPECT_EQ(server.requests().size(), 1);
}

TEST(HttpClient, TellsFailuresApartWithoutQuotingTheAddress) {
  HttpServer server({{.ending = HttpReply::Ending::cut}, {.body = "12345"}, {.ending = HttpReply::Ending::stalled}});
  const std::string url = server.url("/secret");

  EXPECT_EQ(failure_of({.url = url}).kind(), Failure::Kind::broken);
  EXPECT_THAT(failure_of({.url = url, .max_body_size = 4}).what(), HasSubstr("too long"));
  EXPECT_EQ(failure_of({.url = url, .timeout = std::chrono::milliseconds(50)}).kind(), Failure::Kind::timed_out);
  server.stop();
  EXPECT_EQ(failure_of({.url = url}).kind(), Failure::Kind::unreachable);
  EXPECT_EQ(failure_of({.url = "secret"}).kind(), Failure::Kind::invalid);
  EXPECT_EQ(failure_of({.url = url, .headers = {{"A", "secret\r\nB: c"}}}).kind(), Failure::Kind::invalid);
}

TEST(HttpClient, FollowsARedirectWithinTheOrigin) {
  const HttpServer server({{307, "", {"Location: /moved"}}, {200, "here"}});
  EXPECT_EQ(Client().send({.method = "POST", .url = server.url("/old"), .body = "data"}).body, "here");
  EXPECT_EQ(server.requests().at(1).target, "/moved");
  EXPECT_EQ(server.requests().at(1).body, "data");
}

TEST(HttpClient, ReturnsARedirectThatLeavesTheOriginOrChangesTheMethod) {
  const HttpServer other({HttpReply{}});
  const HttpServer server({{307, "", {"Location: " + other.url("/")}}, {302, "", {"Location: /login"}}});

  EXPECT_EQ(Client().send({.url = server.url()}).status, 307);
  EXPECT_EQ(Client().send({.method = "POST", .url = server.url()}).status, 302);
  EXPECT_THAT(other.requests(), testing::IsEmpty());
  EXPECT_EQ(server.requests().size(), 2);
}

TEST(HttpClient, GivesUpOnACircleOfRedirects) {
  const HttpServer server({HttpReply{301, "", {"Location: /secret"}}});
  EXPECT_THAT(failure_of({.url = server.url()}).what(), HasSubstr("circle"));
}

TEST(HttpClient, ReachesLoopbackWithoutTheProxy) {
  const HttpServer proxy({HttpReply{200, "proxy"}});
  const HttpServer server({HttpReply{200, "server"}});
  setenv("http_proxy", proxy.url().c_str(), 1);
  EXPECT_EQ(Client().send({.url = server.url()}).body, "server");
  unsetenv("http_proxy");
}

}  // namespace
}  // namespace ralph::http
