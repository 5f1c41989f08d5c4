// The address that a notifier posts to, and the manners that services ask of a sender.
#pragma once

#include "http/client.hpp"
#include "http/url.hpp"

namespace ralph::delivery {

// A value from the environment variable RALPH_PLUGIN_KEY, or else from the user's own `plugins.PLUGIN.KEY`.
struct Secret {
  std::string plugin;
  std::string key;
  std::string description;

  std::string variable() const;
  std::string read(const Settings& settings) const;

  // Throws Error if it is absent or is no address.
  http::Url read_url(const Settings& settings) const;
};

// Describes a notifier whose settings are all secrets.
PluginInfo describe_notifier(const std::string& description, const std::vector<Secret>& secrets);

struct Service {
  std::chrono::milliseconds spacing{0};        // Between messages.
  std::chrono::milliseconds limit_wait{1000};  // After a 429 that does not say how long to wait.
  bool refusal_is_final = false;               // Its operator asks that an address is dropped once it was refused.
  std::string content_type = "application/json";
  std::string token{};  // Sent as a bearer token unless empty.
};

class Endpoint {
public:
  Endpoint(http::Url url, Service service);

  // Tries up to three times within the 10 seconds that a notifier has. Throws Error, which quotes neither the address
  // nor the reply: a reply may repeat the address.
  void post(const std::string& body, std::vector<http::Header> headers = {});

private:
  using Clock = std::chrono::steady_clock;

  // Returns why another try is needed, or nothing once it is delivered.
  std::optional<std::string> try_once(const http::Request& request);

  http::Url m_url;
  Service m_service;
  Clock::time_point m_not_before;
  std::string m_final_refusal;
};

}  // namespace ralph::delivery
