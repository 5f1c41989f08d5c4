#include <netinet/in.h>
#include <unistd.h>

#include "served.hpp"

namespace ralph::e2e {
namespace {

class Client {
public:
  explicit Client(int port) : m_socket(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    const timeval patience{.tv_sec = 90};
    setsockopt(m_socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    EXPECT_EQ(connect(m_socket, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  }
  Client(const Client&) = delete;
  ~Client() { close(m_socket); }

  void send(const std::string& bytes) const { ::send(m_socket, bytes.data(), bytes.size(), MSG_NOSIGNAL); }

  std::string read_to_end() const {
    std::string bytes;
    std::array<char, 65536> buffer{};
    for (ssize_t length = 0; (length = recv(m_socket, buffer.data(), buffer.size(), 0)) > 0;) {
      bytes.append(buffer.data(), length);
    }
    return bytes;
  }

  bool is_closed() const {
    char byte = 0;
    return recv(m_socket, &byte, 1, MSG_DONTWAIT) >= 0 || errno != EAGAIN;
  }

private:
  int m_socket;
};

class Dashboard : public Served {
protected:
  std::string exchange(const std::string& request) const {
    const Client client(port);
    client.send(request);
    return client.read_to_end();
  }

  std::string ask(const std::string& target, const std::string& method = "GET",
                  const std::string& headers = "Host: localhost\r\n") const {
    return exchange(method + " " + target + " HTTP/1.1\r\n" + headers + "Connection: close\r\n\r\n");
  }

  static int status_in(const std::string& reply) { return std::stoi(reply.substr(reply.find(' '))); }

  std::string api(const std::string& call) const {
    const std::string reply = ask(top + "api/" + call);
    EXPECT_EQ(status_in(reply), 200) << reply;
    return reply.substr(reply.find("\r\n\r\n") + 4);
  }
};

TEST_F(Dashboard, EveryRequestNeedsTheToken) {
  serve();
  std::string wrong = top;
  wrong[32] = wrong[32] == '0' ? '1' : '0';
  for (const std::string name : {"", "main.js", "icon.svg", "api/overview", "api/board", "api/list"}) {
    EXPECT_EQ(status_in(ask(top + name)), 200) << name;
    for (const std::string& prefix : Lines{"/", "//", wrong, top.substr(0, 32) + "/", top.substr(0, 33) + "0/"}) {
      const std::string reply = ask(prefix + name);
      EXPECT_EQ(status_in(reply), 403) << prefix << name;
      EXPECT_THAT(reply, Not(HasSubstr(top.substr(1, 32))));
    }
  }
  const std::string first = top;
  stop_serving();
  serve({"--port", std::to_string(port)});
  EXPECT_EQ(status_in(ask(first)), 403);
}

TEST_F(Dashboard, AnswersOnlyToLocalNamesAndListensOnlyOnLoopback) {
  serve();
  for (const std::string host : {"localhost", "LocalHost:8080", "127.0.0.1:1", "[::1]:9000"}) {
    EXPECT_EQ(status_in(ask(top, "GET", "Host: " + host + "\r\n")), 200) << host;
  }
  for (const std::string host : {"example.invalid", "localhost.example.invalid", "127.0.0.1.example.invalid:80",
                                 "localhost:80@example.invalid", "", "localhost\r\nHost: example.invalid"}) {
    EXPECT_EQ(status_in(ask(top, "GET", "Host: " + host + "\r\n")), 403) << host;
  }
  EXPECT_EQ(status_in(ask(top, "GET", "")), 403);
  const std::string listening = sh("printf '0100007F:%04X 00000000:0000 0A' " + std::to_string(port));
  EXPECT_EQ(count_of(read("/proc/net/tcp"), listening), 1);
}

TEST_F(Dashboard, IsReadOnlyAndForbidsInlineScriptAndReferrers) {
  serve();
  for (const char* method : {"POST", "PUT", "DELETE", "OPTIONS", "HEAD"}) {
    EXPECT_EQ(status_in(ask(top + "api/overview", method)), 405) << method;
  }
  for (const std::string& reply : {ask(top), ask(top + "api/overview"), ask("/")}) {
    for (const char* header : {"default-src 'none'; script-src 'self';", "Referrer-Policy: no-referrer", "nosniff"}) {
      EXPECT_THAT(reply, HasSubstr(header));
    }
    EXPECT_THAT(reply, Not(HasSubstr("unsafe-")));
  }
}

TEST_F(Dashboard, ServesNoFileByItsPath) {
  long_run(11);
  write("secret.js", "private");
  fs::create_directories(journal().parent_path() / "logs");
  fs::create_symlink(project / "secret.js", journal().parent_path() / "logs/long.log");
  serve();
  for (const std::string& path : Lines{"secret.js", "../secret.js", "%2e%2e/secret.js", project / "secret.js",
                                       "../init/config.yaml", "api/log?task=../secret.js", "api/log?task=t0&step=1"}) {
    EXPECT_EQ(status_in(ask(top + path)), 404) << path;
  }
  EXPECT_EQ(json_at(api("log?task=t0&step=0"), "/text"), "");
}

TEST_F(Dashboard, RefusesBadRequestsAndGoesOn) {
  long_run(11);
  serve();
  for (const std::string call : {"log?task=t0&step=-1", "log?task=t0&from=x", "list?page=99999999999999999999999",
                                 "list?search=%zz", "list?search=%4"}) {
    EXPECT_EQ(status_in(ask(top + "api/" + call)), 400) << call;
  }
  EXPECT_EQ(status_in(exchange("\x16\x03\x01 nonsense\r\n\r\n")), 400);
  EXPECT_THAT(ask(top, "GET", "Host: localhost\r\nCookie: " + std::string(200000, 'x') + "\r\n"),
              Not(HasSubstr("200 OK")));
  EXPECT_EQ(json_at(api("list?search=%ff&page=7"), "/rows"), "[]");
}

TEST_F(Dashboard, IdleConnectionsNeitherBlockNorPileUp) {
  serve();
  std::list<Client> idle;
  for (int count = 0; count < 200; ++count) {
    idle.emplace_back(port).send(count % 2 == 0 ? "" : "GET / HTTP/1.1\r\nHo");
  }
  EXPECT_EQ(status_in(ask(top)), 200);
  wait_until("most to be closed", [&] { return std::ranges::count_if(idle, &Client::is_closed) >= 200 - 64; });
}

TEST_F(Dashboard, SaysWhatIsWrongWithThePortOrFolder) {
  serve();
  EXPECT_TRUE(exits(ralph({"serve", "--port", std::to_string(port)}), 1,
                    {"port " + std::to_string(port), "already in use", "--port"}));
  EXPECT_TRUE(exits(ralph({"serve", "--port", "65536"}), 1, {"at most 65535"}));
  EXPECT_TRUE(exits(ralph({"serve", "nowhere"}), 1, {"no folder nowhere"}));
}

TEST_F(Dashboard, GivesALongLogInPiecesThatJoinUp) {
  long_run(11);
  std::string log;
  for (int line = 0; line < 30000; ++line) {
    log += std::to_string(line) + (line < 15000 ? "日本語\n" : "日本語");
  }
  write(journal().parent_path() / "logs/long.log", log);
  const fs::path served = std::exchange(project, home);
  serve({served});
  std::string joined;
  for (std::string to = "99999999"; to != "0";) {
    const std::string piece = api("log?task=t0&to=" + to);
    ASSERT_LE(json_at(piece, "/text").size(), 65536);
    joined.insert(0, json_at(piece, "/text"));
    to = json_at(piece, "/from");
  }
  EXPECT_TRUE(joined == log);
  EXPECT_EQ(json_at(api("log?task=t0&from=" + std::to_string(log.size() - 9)), "/text"), "日本語");
}

TEST_F(Dashboard, HoldsBackHalfACharacterOfAGrowingLog) {
  backlog({"a"});
  agent();
  serve();
  Child& runner = start_run({"--check", R"(printf 'one\ncaf\303'; await rest; printf '\251\n')"});
  await_event("check_started");
  wait_until("the page to see the run",
             [&] { return json_at(api("overview"), "/running/0/activity/label") == "Checking"; });
  wait_until("the first line", [&] { return !json_at(api("log?task=a&step=1"), "/text").empty(); });
  EXPECT_EQ(api("log?task=a&step=1"), R"({"from":0,"text":"one\n","to":4})");
  mark("rest");
  EXPECT_TRUE(exits(runner.finish(), 0));
  EXPECT_EQ(json_at(api("log?task=a&step=1&from=4"), "/text"), "café\n");
}

TEST_F(Dashboard, ShowsTheDiffOfRunningFailedAndLandedWork) {
  backlog({"a", "b"});
  agent("work; mark $id; await go; [ $id = b ] || claim");
  Child& runner = start_run({"--parallel", "--max-retries", "0"});
  await("a");
  await("b");
  serve();
  EXPECT_THAT(api("diff?task=a"), HasSubstr("+++ b/a.txt\n@@ -0,0 +1 @@\n+a\n"));
  mark("go");
  EXPECT_TRUE(exits(runner.finish(), 1));
  EXPECT_EQ(json_at(api("overview"), "/verdict/word"), "incomplete");
  EXPECT_THAT(api("diff?task=a"), AllOf(HasSubstr("+a\n"), Not(HasSubstr("b.txt"))));
  EXPECT_THAT(api("diff?task=b"), AllOf(HasSubstr("+b\n"), Not(HasSubstr("a.txt"))));
}

TEST_F(Dashboard, SendsLittleOfALongRun) {
  long_run(3000);
  serve();
  EXPECT_EQ(json_at(api("overview"), "/progress/done"), "2990");
  const std::string board = api("board");
  EXPECT_LT(board.size(), 150000);
  EXPECT_EQ(json_at(board, "/graph/linked"), "3000");
  EXPECT_THAT(json_at(board, "/graph/nodes"), AllOf(HasSubstr("\"t2990\""), Not(HasSubstr("\"t5\""))));
  EXPECT_EQ(json_at(board, "/spending/points/199/text"), "$1495.00");
  EXPECT_EQ(json_at(board, "/lanes/1/0/kind"), "many");
  EXPECT_EQ(json_at(api("board?seconds=60"), "/lanes/1/0/kind"), "agent");
  EXPECT_EQ(json_at(api("list"), "/pages"), "60");
  EXPECT_EQ(json_at(api("list?status=queued"), "/rows/0/id"), "t2990");
  EXPECT_EQ(json_at(api("list?search=MODULE+t123"), "/counts/0/count"), "11");
}

}  // namespace
}  // namespace ralph::e2e
