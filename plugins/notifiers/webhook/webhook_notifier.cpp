#include <ralph/notifier.hpp>

#include "delivery/endpoint.hpp"

namespace ralph {
namespace {

const delivery::Secret k_url{"webhook", "url", "The URL to post each event to"};
const delivery::Secret k_token{"webhook", "token", "A bearer token to send with it"};

class WebhookNotifier final : public Notifier {
public:
  static PluginInfo plugin_info() {
    return delivery::describe_notifier("Posts the event as JSON to a URL", {k_url, k_token});
  }

  explicit WebhookNotifier(const Settings& settings)
      : m_endpoint(k_url.read_url(settings), {.token = k_token.read(settings)}) {}

  void notify(const Notification& notification) override {
    m_endpoint.post(notification.json, {{"X-Ralph-Event", notification.type}});
  }

private:
  delivery::Endpoint m_endpoint;
};

}  // namespace
}  // namespace ralph

RALPH_EXPORT_PLUGIN(ralph::WebhookNotifier);
