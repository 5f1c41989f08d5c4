// The built-in list prices, with the user's own on top.
#pragma once

#include <map>
#include <ralph/cost.hpp>

namespace ralph::prices {

// US dollars for a million tokens. A cache rate that is absent is that of `input`.
struct Rates {
  std::optional<double> input;
  std::optional<double> cache_read;
  std::optional<double> cache_write;
  std::optional<double> output;
};

class PriceTable {
public:
  // Reads `models.MODEL.RATE`. Throws Error for a bad key or number, or a new model that lacks a price.
  explicit PriceTable(const Settings& settings);

  std::optional<double> price(const Usage& usage) const;

private:
  const Rates* find(std::string_view model) const;

  std::map<std::string, Rates> m_rates;  // By canonical name. Each has `input` and `output`.
};

}  // namespace ralph::prices
