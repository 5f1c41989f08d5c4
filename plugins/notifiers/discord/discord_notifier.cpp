#include <ralph/notifier.hpp>

#include "common/json.hpp"
#include "delivery/endpoint.hpp"
#include "delivery/message.hpp"

namespace ralph {
namespace {

const delivery::Secret k_url{"discord", "url", "The URL of a channel's webhook"};

constexpr size_t k_message_limit = 2000;
constexpr const char* k_suppress_embeds = "4";

// Emphasis, code, spoilers, quotes, headings, lists, links, emoji and mentions.
constexpr delivery::Escape k_escapes[] = {
    {"\\", "\\\\"}, {"*", "\\*"}, {"_", "\\_"}, {"~", "\\~"}, {"`", "\\`"}, {"|", "\\|"}, {">", "\\>"},
    {"#", "\\#"},   {"-", "\\-"}, {"[", "\\["}, {":", "\\:"}, {"<", "\\<"}, {"@", "\\@"},
};

class DiscordNotifier final : public Notifier {
public:
  static PluginInfo plugin_info() { return delivery::describe_notifier("Posts to a Discord channel", {k_url}); }

  // Without `wait`, Discord reports success for a message that it drops.
  explicit DiscordNotifier(const Settings& settings)
      : m_endpoint(k_url.read_url(settings).with_query("wait=true"), {.refusal_is_final = true}) {}

  void notify(const Notification& notification) override {
    const std::string text = delivery::fit_message(notification.summary, k_message_limit, k_escapes);
    m_endpoint.post(json_object(
        {{"content", json_string(text)}, {"allowed_mentions", R"({"parse":[]})"}, {"flags", k_suppress_embeds}}));
  }

private:
  delivery::Endpoint m_endpoint;
};

}  // namespace
}  // namespace ralph

RALPH_EXPORT_PLUGIN(ralph::DiscordNotifier);
