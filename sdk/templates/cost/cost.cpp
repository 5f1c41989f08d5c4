// A cost model for a gateway or a server of your own, which charges one rate for all the models whose names share a
// prefix. The contract is in <ralph/cost.h>.
#include <charconv>
#include <cmath>
#include <ralph/cost.hpp>

double read_rate(const ralph::Settings& settings, const std::string& key) {
  const std::string text = settings.get(key);
  const char* end = text.data() + text.size();
  double rate = -1;
  if (std::from_chars(text.data(), end, rate).ptr != end || !std::isfinite(rate) || rate < 0) {
    throw ralph::Error("set `plugins.my_plugin." + key + "` to the dollars for a million tokens, such as 2.50");
  }
  return rate;
}

class FlatRate final : public ralph::CostModel {
public:
  // A cost model without a rank is used once it has settings, and is then asked before the others.
  static ralph::PluginInfo plugin_info() {
    return {.name = "my_plugin",
            .version = "0.1.0",
            .description = "One rate for a family of models",
            .settings = {{"models", "The start of the names of the models that it prices"},
                         {"input", "Dollars for a million input tokens, cached or not"},
                         {"output", "Dollars for a million output tokens"}}};
  }

  explicit FlatRate(const ralph::Settings& settings)
      : m_prefix(settings.get("models")),
        m_input(read_rate(settings, "input")),
        m_output(read_rate(settings, "output")) {
    if (m_prefix.empty()) {
      throw ralph::Error("set `plugins.my_plugin.models` to the start of the models' names");
    }
  }

  std::optional<double> price(const ralph::Usage& usage) const override {
    if (!usage.model.starts_with(m_prefix)) {
      return std::nullopt;  // Unknown, which is not the same as free.
    }
    return dollars(usage.input + usage.cache_read + usage.cache_write, m_input) + dollars(usage.output, m_output);
  }

private:
  static double dollars(uint64_t tokens, double rate) { return static_cast<double>(tokens) * rate / 1e6; }

  std::string m_prefix;
  double m_input;
  double m_output;
};

RALPH_EXPORT_PLUGIN(FlatRate);
