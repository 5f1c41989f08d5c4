#include <ralph/notifier.hpp>

#include "common/json.hpp"
#include "delivery/endpoint.hpp"
#include "delivery/message.hpp"

namespace ralph {
namespace {

const delivery::Secret k_url{"slack", "url", "The URL of an incoming webhook"};

constexpr size_t k_message_limit = 4000;

// The entities disarm <!channel>, <@USER> and <URL|label>. A zero-width space disarms the bare forms.
constexpr delivery::Escape k_escapes[] = {
    {"&", "&amp;"},
    {"<", "&lt;"},
    {">", "&gt;"},
    {"@channel", "@\u200Bchannel"},
    {"@here", "@\u200Bhere"},
    {"@everyone", "@\u200Beveryone"},
};

class SlackNotifier final : public Notifier {
public:
  static PluginInfo plugin_info() { return delivery::describe_notifier("Posts to a Slack channel", {k_url}); }

  explicit SlackNotifier(const Settings& settings)
      : m_endpoint(k_url.read_url(settings), {.spacing = std::chrono::seconds(1), .refusal_is_final = true}) {}

  void notify(const Notification& notification) override {
    const std::string text = delivery::fit_message(notification.summary, k_message_limit, k_escapes);
    m_endpoint.post(json_object(
        {{"text", json_string(text)}, {"mrkdwn", "false"}, {"unfurl_links", "false"}, {"unfurl_media", "false"}}));
  }

private:
  delivery::Endpoint m_endpoint;
};

}  // namespace
}  // namespace ralph

RALPH_EXPORT_PLUGIN(ralph::SlackNotifier);
