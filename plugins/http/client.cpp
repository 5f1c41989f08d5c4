#include "client.hpp"

#include <curl/curl.h>

#include <algorithm>

#include "url.hpp"

namespace ralph::http {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int k_poll_milliseconds = 100;
constexpr long k_connect_seconds = 20;
constexpr int k_max_redirects = 5;

Failure::Kind failure_kind(CURLcode code) {
  switch (code) {
  case CURLE_COULDNT_RESOLVE_PROXY:
  case CURLE_COULDNT_RESOLVE_HOST:
  case CURLE_COULDNT_CONNECT:
  case CURLE_SSL_CONNECT_ERROR:
  case CURLE_PEER_FAILED_VERIFICATION:
  case CURLE_OPERATION_TIMEDOUT:  // Connecting has the only timeout that libcurl knows of.
    return Failure::Kind::unreachable;
  default:
    return Failure::Kind::broken;
  }
}

std::string_view trim_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

// One request and its response.
class Transfer {
public:
  Transfer(CURLM* connections, const Request& request, const Url& url)
      : m_connections(connections), m_request(request) {
    set_target(url);
    set_message();
    set(CURLOPT_HEADERFUNCTION, &receive<&Transfer::take_header>);
    set(CURLOPT_HEADERDATA, this);
    set(CURLOPT_WRITEFUNCTION, &receive<&Transfer::take_body>);
    set(CURLOPT_WRITEDATA, this);
    curl_multi_add_handle(m_connections, m_handle.get());
  }

  ~Transfer() { curl_multi_remove_handle(m_connections, m_handle.get()); }

  Response finish(Clock::time_point deadline) {
    while (advance(deadline)) {
      curl_multi_poll(m_connections, nullptr, 0, k_poll_milliseconds, nullptr);
    }
    if (m_thrown) {
      std::rethrow_exception(m_thrown);
    }
    int queued = 0;
    const CURLMsg* done = curl_multi_info_read(m_connections, &queued);
    const CURLcode code = done != nullptr ? done->data.result : CURLE_FAILED_INIT;
    if (code != CURLE_OK) {
      // Not libcurl's detailed message, which names the host.
      throw Failure(failure_kind(code), curl_easy_strerror(code));
    }
    return std::move(m_response);
  }

private:
  template <class Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(m_handle.get(), option, value);
  }

  void set_target(const Url& url) {
    set(CURLOPT_URL, url.text.c_str());
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT, k_connect_seconds);
    set(CURLOPT_TCP_KEEPALIVE, 1L);
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    set(CURLOPT_QUICK_EXIT, 1L);  // Or giving up waits for a name lookup that hangs.
#endif
    if (url.is_loopback()) {
      set(CURLOPT_PROXY, "");
    }
  }

  void set_message() {
    set(CURLOPT_CUSTOMREQUEST, m_request.method.c_str());
    if (m_request.method == "HEAD") {
      set(CURLOPT_NOBODY, 1L);
    } else if (m_request.method != "GET") {
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(m_request.body.size()));
      set(CURLOPT_POSTFIELDS, m_request.body.data());
    }
    set(CURLOPT_USERAGENT, "ralph/" RALPH_VERSION);
    set(CURLOPT_ACCEPT_ENCODING, "");
    add_header("Expect:");  // Spares a large body a round trip.
    for (const Header& header : m_request.headers) {
      const std::string line = header.name + ": " + header.value;
      if (line.find_first_of("\r\n") != std::string::npos) {
        throw Failure(Failure::Kind::invalid, "a header has a line break in it");
      }
      add_header(line);
    }
    set(CURLOPT_HTTPHEADER, m_headers.get());
  }

  void add_header(const std::string& line) { m_headers.reset(curl_slist_append(m_headers.release(), line.c_str())); }

  // Returns whether there is more to come.
  bool advance(Clock::time_point deadline) {
    if (m_request.cancelled && m_request.cancelled()) {
      throw Failure(Failure::Kind::cancelled, "the request was cancelled");
    }
    if (Clock::now() >= deadline) {
      throw Failure(Failure::Kind::timed_out, "the server did not answer in time");
    }
    int running = 0;
    return curl_multi_perform(m_connections, &running) == CURLM_OK && running > 0;
  }

  // No exception may pass through libcurl.
  template <void (Transfer::*take)(std::string_view)>
  static size_t receive(char* data, size_t /*unit*/, size_t length, void* context) noexcept {
    auto* transfer = static_cast<Transfer*>(context);
    try {
      (transfer->*take)({data, length});
      return length;
    } catch (...) {
      transfer->m_thrown = std::current_exception();
      return 0;
    }
  }

  void take_header(std::string_view line) {
    if (line.starts_with("HTTP/")) {  // A proxy's or an interim response may have come before.
      long status = 0;
      curl_easy_getinfo(m_handle.get(), CURLINFO_RESPONSE_CODE, &status);
      m_response = {.status = static_cast<int>(status)};
    } else if (const size_t colon = line.find(':'); colon != std::string_view::npos) {
      m_response.headers.push_back(
          {std::string(line.substr(0, colon)), std::string(trim_blanks(line.substr(colon + 1)))});
    }
  }

  void take_body(std::string_view piece) {
    m_received += piece.size();
    if (m_received > m_request.max_body_size) {
      throw Failure(Failure::Kind::broken, "the response is too long");
    }
    if (m_request.on_body && m_response.ok()) {
      m_request.on_body(piece);
    } else {
      m_response.body += piece;
    }
  }

  CURLM* m_connections;
  const Request& m_request;
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> m_headers{nullptr, &curl_slist_free_all};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> m_handle{curl_easy_init(), &curl_easy_cleanup};
  Response m_response;
  size_t m_received = 0;
  std::exception_ptr m_thrown;
};

std::optional<Url> redirect_to_follow(const Request& request, const Url& from, const Response& response) {
  const bool keeps_method = response.status == 307 || response.status == 308
                            || (request.method == "GET" && response.status >= 301 && response.status <= 303);
  const std::string location = response.header("Location");
  std::optional<Url> target = keeps_method && !location.empty() ? from.resolve(location) : std::nullopt;
  return target && target->same_origin(from) ? target : std::nullopt;
}

CURLM* open_connections() {
  static const CURLcode k_started = curl_global_init(CURL_GLOBAL_DEFAULT);
  CURLM* connections = k_started == CURLE_OK ? curl_multi_init() : nullptr;
  if (connections == nullptr) {
    throw Error("libcurl could not start");
  }
  return connections;
}

}  // namespace

std::string Response::header(const std::string& name) const {
  const auto found = std::ranges::find_if(
      headers, [&](const Header& candidate) { return curl_strequal(candidate.name.c_str(), name.c_str()) != 0; });
  return found != headers.end() ? found->value : "";
}

Client::Client() : m_connections(open_connections(), [](void* connections) { curl_multi_cleanup(connections); }) {}

Response Client::send(const Request& request) {
  const Clock::time_point deadline = Clock::now() + request.timeout;
  std::optional<Url> url = Url::parse(request.url);
  if (!url) {
    throw Failure(Failure::Kind::invalid, "the address is not an http or https URL");
  }
  for (int redirects = 0; redirects <= k_max_redirects; ++redirects) {
    Response response = Transfer(m_connections.get(), request, *url).finish(deadline);
    std::optional<Url> next = redirect_to_follow(request, *url, response);
    if (!next) {
      return response;
    }
    url.emplace(std::move(*next));
  }
  throw Failure(Failure::Kind::broken, "the server redirects in a circle");
}

}  // namespace ralph::http
