// Requests to one GitHub server: the token, pacing, rate limits, retries and ETags.
#pragma once

#include <map>
#include <mutex>

#include "common/json.hpp"
#include "config.hpp"
#include "http/client.hpp"

namespace ralph::github {

// GitHub has answered, and asking again would change nothing. Any other Error may pass with time.
class Refusal : public Error {
public:
  Refusal(int status, const std::string& message) : Error(message), m_status(status) {}
  int status() const { return m_status; }
  bool is_missing() const { return m_status == 404 || m_status == 410; }

  // The thing is not there, or this token may not see it.
  bool is_hidden() const { return is_missing() || m_status == 403; }

private:
  int m_status;
};

// A JSON document that owns its values.
class Reply {
public:
  explicit Reply(std::string_view text = "", std::string next = "");

  const Json& json() const { return m_json; }
  Json operator[](std::string_view key) const { return m_json[key]; }

  // The address of the next page, if there is one.
  const std::string& next() const { return m_next; }

private:
  std::shared_ptr<JsonReader> m_reader = std::make_shared<JsonReader>();
  Json m_json;
  std::string m_next;
};

enum class Patience {
  waits,     // For faults to pass and limits to end.
  gives_up,  // The caller has something to go on with.
};

struct Call {
  std::string method = "GET";
  std::string url{};
  std::string body{};
  bool writes = false;
  Patience patience = Patience::waits;

  // For a write that must not happen twice: asked before it is sent again. If it has, the reply is empty.
  std::function<bool()> took_effect{};
};

// Any thread may call it. Requests go out one at a time, as GitHub asks.
class Api {
public:
  Api(Server server, Seconds pause, Host host);

  const Server& server() const { return m_server; }
  const Host& host() const { return m_host; }
  void require_token();

  Reply send(const Call& call);

  // Makes the next request for the address unconditional.
  void forget(const std::string& url);

  // The end of a plain text, which may be kept on another host. That host is not given the token.
  std::string download_end(const std::string& url, size_t bytes);

  // Waits longer for each try that has failed.
  void back_off(int failures) const;

private:
  using Clock = std::chrono::steady_clock;

  struct Remembered {
    std::string etag;
    std::string body;
    std::string next;
  };

  http::Request request_for(const Call& call);
  http::Response exchange(const Call& call, const http::Request& request);
  http::Response persist(const Call& call, const http::Request& request);
  std::optional<Seconds> limit_wait(const http::Response& response, int earlier_limits) const;
  void hold_off(Seconds wait);
  void await_turn(const Call& call);
  void sleep_until(Clock::time_point time) const;
  std::string describe(const Call& call, const http::Response& response) const;

  const Server m_server;
  const Seconds m_pause;
  const Host m_host;

  std::mutex m_client_mutex;
  http::Client m_client;

  std::once_flag m_token_found;
  std::string m_token;
  std::string m_token_problem;

  std::mutex m_mutex;  // For what follows.
  std::map<std::string, Remembered> m_remembered;
  Clock::time_point m_limited_until;
  Clock::time_point m_next_write;
};

}  // namespace ralph::github
