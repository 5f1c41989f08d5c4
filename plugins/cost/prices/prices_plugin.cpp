#include "price_table.hpp"

namespace ralph {
namespace {

class Prices final : public CostModel {
public:
  static PluginInfo plugin_info() {
    return {.name = "prices",
            .version = RALPH_VERSION,
            .description = "Prices tokens from a table of list prices, which settings can change",
            .rank = 10,
            .settings = {{"models", "For each model: input, cache_read, cache_write and output, in USD a million"}}};
  }

  explicit Prices(const Settings& settings) : m_table(settings) {}

  std::optional<double> price(const Usage& usage) const override { return m_table.price(usage); }

private:
  prices::PriceTable m_table;
};

}  // namespace
}  // namespace ralph

RALPH_EXPORT_PLUGIN(ralph::Prices);
