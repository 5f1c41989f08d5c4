// The C++ wrapper for cost.h.
#pragma once

#include "cost.h"
#include "plugin.hpp"

namespace ralph {

struct Usage {
  std::string model{};
  uint64_t input = 0;
  uint64_t cache_read = 0;
  uint64_t cache_write = 0;
  uint64_t output = 0;
  std::optional<double> cost_usd{};

  bool operator==(const Usage&) const = default;
};

namespace abi {

inline ralph_usage lend(const Usage& usage) {
  return {text(usage.model), usage.input,  usage.cache_read,
          usage.cache_write, usage.output, usage.cost_usd.value_or(-1)};
}

inline Usage copy(const ralph_usage& usage) {
  return {copy(usage.model), usage.input,  usage.cache_read,
          usage.cache_write, usage.output, usage.cost_usd >= 0 ? std::optional(usage.cost_usd) : std::nullopt};
}

}  // namespace abi

class CostModel {
public:
  virtual ~CostModel() = default;

  // In US dollars, or nothing if the price is unknown.
  virtual std::optional<double> price(const Usage& usage) const = 0;

  template <class Plugin>
  static ralph_plugin entry() {
    static const ralph_cost_model functions{sizeof(ralph_cost_model), &call_price<Plugin>};
    return abi::describe<Plugin>(RALPH_KIND_COST, &functions);
  }

private:
  template <class Plugin>
  static bool call_price(void* instance, const ralph_usage* usage, double* usd) noexcept {
    try {
      const std::optional<double> cost = static_cast<const Plugin*>(instance)->price(abi::copy(*usage));
      *usd = cost.value_or(0);
      return cost.has_value();
    } catch (...) {
      return false;
    }
  }
};

}  // namespace ralph
