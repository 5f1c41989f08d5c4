#include <ralph/notifier.hpp>

#include "delivery/endpoint.hpp"
#include "delivery/message.hpp"

namespace ralph {
namespace {

const delivery::Secret k_url{"ntfy", "url", "The URL of a topic, such as https://ntfy.sh/TOPIC"};
const delivery::Secret k_token{"ntfy", "token", "An access token, if the topic needs one"};

// One byte more, and the server takes the message for an attachment.
constexpr size_t k_message_limit = 4095;

// After a burst the server allows a message in this time. Its 429 does not say so.
constexpr std::chrono::seconds k_refill_time{5};

http::Url topic_url(const Settings& settings) {
  http::Url url = k_url.read_url(settings);
  if (url.path.ends_with('/')) {
    throw Error("its address does not end in a topic; write it as https://ntfy.sh/TOPIC");
  }
  return url;
}

class NtfyNotifier final : public Notifier {
public:
  static PluginInfo plugin_info() {
    return delivery::describe_notifier("Pushes to a phone or browser through an ntfy topic", {k_url, k_token});
  }

  explicit NtfyNotifier(const Settings& settings)
      : m_endpoint(
          topic_url(settings),
          {.limit_wait = k_refill_time, .content_type = "text/plain; charset=utf-8", .token = k_token.read(settings)}) {
  }

  void notify(const Notification& notification) override {
    std::vector<http::Header> headers{{"X-Title", "ralph"}};
    if (notification.needs_person) {
      headers.insert(headers.end(), {{"X-Priority", "high"}, {"X-Tags", "warning"}});
    }
    m_endpoint.post(delivery::fit_message(notification.summary, k_message_limit), std::move(headers));
  }

private:
  delivery::Endpoint m_endpoint;
};

}  // namespace
}  // namespace ralph

RALPH_EXPORT_PLUGIN(ralph::NtfyNotifier);
