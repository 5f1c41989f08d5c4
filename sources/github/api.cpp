#include "api.hpp"

#include <algorithm>
#include <thread>

#include "prose.hpp"

namespace ralph::github {
namespace {

using namespace std::chrono_literals;

constexpr int k_max_faults = 6;
constexpr int k_max_limits = 6;
constexpr Seconds k_longest_limit = 1h + 1min;
constexpr size_t k_longest_download = size_t{1} << 30U;

std::string next_page(const http::Response& response) {
  const std::string links = response.header("Link");
  const size_t end = links.rfind('>', links.find("rel=\"next\""));
  const size_t start = links.rfind('<', end);
  const bool found = links.find("rel=\"next\"") != std::string::npos && start < end && end != std::string::npos;
  return found ? links.substr(start + 1, end - start - 1) : "";
}

// GraphQL reports its limit with status 200.
bool reports_limit(const http::Response& response) {
  if (response.status == 403) {
    return !response.header("Retry-After").empty() || response.header("X-RateLimit-Remaining") == "0"
           || lower_case(response.body).find("rate limit") != std::string::npos;
  }
  if (response.ok() && response.body.find("RATE_LIMIT") != std::string::npos) {
    const Reply reply(response.body);
    return std::ranges::any_of(reply["errors"].items(),
                               [](const Json& error) { return error["type"].text().starts_with("RATE_LIMIT"); });
  }
  return response.status == 429;
}

std::string_view advice_for(int status) {
  switch (status) {
  case 401:
    return "; the token is wrong or has expired";
  case 403:
    return "; check the token's permissions";
  case 404:
    return "; check the repository's name, and that the token may use it";
  default:
    return "";
  }
}

}  // namespace

Reply::Reply(std::string_view text, std::string next) : m_json(m_reader->read(text)), m_next(std::move(next)) {}

Api::Api(Server server, Seconds pause, Host host) : m_server(std::move(server)), m_pause(pause), m_host(host) {}

void Api::require_token() {
  std::call_once(m_token_found, [&] {
    try {
      m_token = find_token(m_server, m_host);
    } catch (const Error& error) {
      m_token_problem = error.what();
    }
  });
  if (m_token.empty()) {
    throw Error(m_token_problem);
  }
}

Reply Api::send(const Call& call) {
  http::Request request = request_for(call);
  Remembered known;
  if (call.method == "GET") {
    const std::lock_guard lock(m_mutex);
    known = m_remembered[call.url];
  }
  if (!known.etag.empty()) {
    request.headers.push_back({"If-None-Match", known.etag});
  }
  const http::Response response = persist(call, request);
  if (response.status == 304) {
    return Reply(known.body, known.next);
  }
  if (!response.ok()) {
    throw Refusal(response.status, describe(call, response));
  }
  Reply reply(response.body, next_page(response));
  if (call.method == "GET") {
    if (!reply.json()) {
      throw Error("the answer from " + m_server.host + " is not JSON; check the API's address, and any proxy");
    }
    const std::lock_guard lock(m_mutex);
    m_remembered[call.url] = {response.header("ETag"), response.body, reply.next()};
  }
  return reply;
}

void Api::forget(const std::string& url) {
  const std::lock_guard lock(m_mutex);
  m_remembered.erase(url);
}

std::string Api::download_end(const std::string& url, size_t bytes) {
  const Call call{.url = url};
  std::string text;
  http::Request request = request_for(call);
  request.timeout = 2min;
  request.max_body_size = k_longest_download;
  request.on_body = [&](std::string_view piece) {
    text += piece;
    if (text.size() > 2 * bytes) {
      text.erase(0, text.size() - bytes);
    }
  };
  http::Response response = persist(call, request);
  const std::optional<http::Url> store = http::Url::parse(response.header("Location"));
  if (!response.ok() && store && (store->scheme == "https" || m_server.rest.starts_with("http:"))) {
    request.url = store->text;
    request.headers.clear();
    response = exchange(call, request);
  }
  if (!response.ok()) {
    throw Refusal(response.status, describe(call, response));
  }
  return text;
}

void Api::back_off(int failures) const {
  sleep_until(Clock::now() + std::chrono::ceil<Clock::duration>(m_pause * (1 << (failures - 1))));
}

http::Request Api::request_for(const Call& call) {
  const std::optional<http::Url> url = http::Url::parse(call.url);
  const std::optional<http::Url> home = http::Url::parse(m_server.rest);
  if (!url || !home || !url->same_origin(*home)) {
    throw Error(m_server.host + " has linked to another server, which is not given the token");
  }
  require_token();
  return {.method = call.method,
          .url = call.url,
          .headers = {{"Authorization", "Bearer " + m_token},
                      {"Accept", "application/vnd.github+json"},
                      {"Content-Type", "application/json"},
                      {"X-GitHub-Api-Version", "2022-11-28"}},
          .body = call.body,
          .timeout = call.patience == Patience::waits ? 30s : 10s,
          // With a little grace, so that a run that is stopping can still give its issues back.
          .cancelled = [this, deadline = std::optional<Clock::time_point>()]() mutable {
            if (!deadline && m_host.stopping()) {
              deadline = Clock::now() + 3s;
            }
            return deadline && Clock::now() > *deadline;
          }};
}

http::Response Api::exchange(const Call& call, const http::Request& request) {
  const std::lock_guard lock(m_client_mutex);
  // If a connection that it has reused dies without an answer, libcurl sends the request again by itself.
  return call.took_effect ? http::Client().send(request) : m_client.send(request);
}

http::Response Api::persist(const Call& call, const http::Request& request) {
  int faults = 0;
  int limits = 0;
  while (true) {
    await_turn(call);
    std::string fault;
    try {
      http::Response response = exchange(call, request);
      if (const std::optional<Seconds> wait = limit_wait(response, limits)) {
        hold_off(*wait);
        if (++limits == k_max_limits) {
          throw Error(describe(call, response));
        }
        continue;
      }
      if (response.status < 500) {
        return response;
      }
      fault = describe(call, response);
    } catch (const http::Failure& failure) {
      fault = m_server.host + " cannot be reached: " + failure.what();
    }
    if (++faults == k_max_faults || call.patience == Patience::gives_up) {
      throw Error(fault);
    }
    back_off(faults);
    if (call.took_effect && call.took_effect()) {
      return {.status = 204};
    }
  }
}

std::optional<Seconds> Api::limit_wait(const http::Response& response, int earlier_limits) const {
  if (!reports_limit(response)) {
    return std::nullopt;
  }
  const auto seconds_in = [&](const std::string& header) {
    return Seconds(static_cast<double>(leading_number(response.header(header))));
  };
  Seconds wait = m_pause * (60 << earlier_limits);
  if (!response.header("Retry-After").empty()) {
    wait = seconds_in("Retry-After");
  } else if (response.header("X-RateLimit-Remaining") == "0") {
    // With a margin that grows, since this machine's clock may be ahead.
    const Seconds left = seconds_in("X-RateLimit-Reset") - std::chrono::system_clock::now().time_since_epoch();
    wait = std::max(left, Seconds(0)) + m_pause * (1 << (2 * earlier_limits));
  }
  return std::min(wait, k_longest_limit);
}

void Api::hold_off(Seconds wait) {
  m_host.warn("GitHub's rate limit is reached; the next request goes out in "
              + std::to_string(std::chrono::ceil<std::chrono::seconds>(wait).count()) + " s");
  const std::lock_guard lock(m_mutex);
  m_limited_until = std::max(m_limited_until, Clock::now() + std::chrono::ceil<Clock::duration>(wait));
}

void Api::await_turn(const Call& call) {
  std::unique_lock lock(m_mutex);
  const Clock::time_point now = Clock::now();
  if (m_limited_until > now && call.patience == Patience::gives_up) {
    throw Error("GitHub's rate limit is reached");
  }
  const Clock::time_point limit = m_limited_until;
  Clock::time_point turn = now;
  if (call.writes && !m_host.stopping()) {
    turn = std::max({now, limit, m_next_write});
    m_next_write = turn + std::chrono::ceil<Clock::duration>(m_pause);
  }
  lock.unlock();
  sleep_until(limit);
  while (Clock::now() < turn && !m_host.stopping()) {
    std::this_thread::sleep_until(std::min(turn, Clock::now() + 100ms));
  }
}

void Api::sleep_until(Clock::time_point time) const {
  while (Clock::now() < time) {
    if (m_host.stopping()) {
      throw Error("stopped while waiting for GitHub");
    }
    std::this_thread::sleep_until(std::min(time, Clock::now() + 100ms));
  }
}

std::string Api::describe(const Call& call, const http::Response& response) const {
  const Reply reply(response.body);
  std::string reason(reply["message"].text());
  for (const Json& error : reply["errors"].items()) {
    append(reason, ": ", error["message"] ? error["message"].text() : error["code"].text());
  }
  for (size_t at = reason.find(m_token); at != std::string::npos; at = reason.find(m_token)) {
    reason.erase(at, m_token.size());
  }
  const std::string path = http::Url::parse(call.url).value_or(http::Url{}).path;
  std::string message = "GitHub answered " + std::to_string(response.status) + " to " + call.method + " " + path;
  append(message, ": ", one_line(clip(reason, 400)));
  return message.append(advice_for(response.status));
}

}  // namespace ralph::github
