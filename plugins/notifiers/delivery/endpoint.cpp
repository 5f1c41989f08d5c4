#include "endpoint.hpp"

#include <algorithm>
#include <charconv>
#include <thread>

#include "common/command_line.hpp"

namespace ralph::delivery {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds k_time_allowed{9000};
constexpr milliseconds k_shortest_try{2000};
constexpr milliseconds k_fault_wait{500};
constexpr int k_tries = 3;

std::optional<milliseconds> stated_wait(const http::Response& response) {
  constexpr double day = 24 * 3600;
  const std::string text = response.header("Retry-After");
  double seconds = -1;
  std::from_chars(text.data(), text.data() + text.size(), seconds);
  if (seconds >= 0) {
    return std::chrono::ceil<milliseconds>(std::chrono::duration<double>(std::min(seconds, day)));
  }
  return std::nullopt;
}

bool refuses_address(int status) { return status == 401 || status == 403 || status == 404 || status == 410; }

}  // namespace

std::string Secret::variable() const {
  std::string name = "RALPH_" + plugin + "_" + key;
  std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return name;
}

std::string Secret::read(const Settings& settings) const {
  const std::string value = environment_variable(variable());
  return value.empty() ? settings.get(key) : value;
}

http::Url Secret::read_url(const Settings& settings) const {
  const std::string text = read(settings);
  std::optional<http::Url> url = http::Url::parse(text);
  if (!url) {
    throw Error((text.empty() ? "it has no address" : "its address is not an http or https URL")
                + ("; set " + variable()) + ", or `plugins." + plugin + "." + key + "` in your own settings file");
  }
  return std::move(*url);
}

PluginInfo describe_notifier(const std::string& description, const std::vector<Secret>& secrets) {
  PluginInfo info{.name = secrets.front().plugin, .version = RALPH_VERSION, .description = description};
  for (const Secret& secret : secrets) {
    info.settings.push_back({secret.key, secret.description, true});
    info.secrets.push_back(secret.variable());
  }
  return info;
}

Endpoint::Endpoint(http::Url url, Service service) : m_url(std::move(url)), m_service(std::move(service)) {}

void Endpoint::post(const std::string& body, std::vector<http::Header> headers) {
  if (!m_final_refusal.empty()) {
    throw Error(m_final_refusal);
  }
  headers.push_back({"Content-Type", m_service.content_type});
  if (!m_service.token.empty()) {
    headers.push_back({"Authorization", "Bearer " + m_service.token});
  }
  http::Request request{.method = "POST", .url = m_url.text, .headers = std::move(headers), .body = body};
  const Clock::time_point deadline = Clock::now() + k_time_allowed;
  std::string cause = "the pause that the service asked for is not over";
  for (int tries = 0; tries < k_tries && m_not_before + k_shortest_try <= deadline; ++tries) {
    std::this_thread::sleep_until(m_not_before);
    request.timeout = std::chrono::floor<milliseconds>(deadline - Clock::now());
    std::optional<std::string> setback = try_once(request);
    if (!setback) {
      return;
    }
    cause = std::move(*setback);
  }
  throw Error(cause);
}

std::optional<std::string> Endpoint::try_once(const http::Request& request) {
  const auto pause = [&](milliseconds wait) { m_not_before = Clock::now() + std::max(wait, m_service.spacing); };
  http::Response response;
  try {
    // A client of its own: if a connection that it has reused dies without an answer, libcurl posts again by itself.
    response = http::Client().send(request);
  } catch (const http::Failure& failure) {
    if (failure.kind() != http::Failure::Kind::unreachable) {
      throw;  // It may have arrived, and another try would repeat it.
    }
    pause(k_fault_wait);
    return "the service cannot be reached: " + std::string(failure.what());
  }
  const std::string status = " (HTTP " + std::to_string(response.status) + ")";
  if (response.status == 429) {
    pause(stated_wait(response).value_or(m_service.limit_wait));
    return "the service has asked for a pause" + status;
  }
  if (response.status >= 500) {
    pause(stated_wait(response).value_or(k_fault_wait));
    return "the service has a fault" + status;
  }
  pause(milliseconds(0));
  if (response.ok()) {
    return std::nullopt;
  }
  const std::string refusal = "the service refused the message" + status + "; check the address and any token";
  if (m_service.refusal_is_final && refuses_address(response.status)) {
    m_final_refusal = refusal;
  }
  throw Error(refusal);
}

}  // namespace ralph::delivery
