#include "price_table.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <sstream>

#include "model_name.hpp"

namespace ralph::prices {
namespace {

constexpr std::string_view k_list_prices =
#include "prices.inc"
    ;

struct Column {
  std::string_view name;
  std::optional<double> Rates::*rate;
};

// In the order of prices.txt.
constexpr std::array<Column, 4> k_columns{{{"input", &Rates::input},
                                           {"cache_read", &Rates::cache_read},
                                           {"cache_write", &Rates::cache_write},
                                           {"output", &Rates::output}}};

double parse_rate(const std::string& text, const std::string& where) {
  double rate = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), rate);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(rate) || rate < 0) {
    throw Error(where + " is `" + text + "`; give US dollars for a million tokens, such as 2.50");
  }
  return rate;
}

std::map<std::string, Rates> list_prices() {
  std::map<std::string, Rates> table;
  std::istringstream lines{std::string(k_list_prices)};
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    std::string model;
    if (!(cells >> model) || model.starts_with('#')) {
      continue;
    }
    Rates& rates = table[canonical_name(model)];
    for (const Column& column : k_columns) {
      std::string cell;
      cells >> cell;
      if (cell != "-") {
        rates.*column.rate = parse_rate(cell, "a built-in price of " + model);
      }
    }
  }
  return table;
}

struct Override {
  std::string model;
  std::optional<double> Rates::*rate;
  double value;
};

// A model's name may hold dots, so the rate is what follows the last one.
Override parse_override(const Setting& setting) {
  constexpr std::string_view prefix = "models.";
  const std::string where = "`plugins.prices." + setting.key + "`";
  const size_t dot = setting.key.rfind('.');
  const auto* const column = std::ranges::find(k_columns, setting.key.substr(dot + 1), &Column::name);
  if (!setting.key.starts_with(prefix) || dot <= prefix.size() || column == k_columns.end()) {
    throw Error(where + " is not a price; under `models`, give each model `input` and `output`, and optionally "
                        "`cache_read` and `cache_write`");
  }
  return {setting.key.substr(prefix.size(), dot - prefix.size()), column->rate, parse_rate(setting.value, where)};
}

}  // namespace

PriceTable::PriceTable(const Settings& settings) : m_rates(list_prices()) {
  std::map<std::string, Rates> own;
  for (const Setting& setting : settings.entries) {
    const Override change = parse_override(setting);
    const Rates* listed = find(change.model);
    own.try_emplace(change.model, listed != nullptr ? *listed : Rates{}).first->second.*change.rate = change.value;
  }
  for (const auto& [model, rates] : own) {
    if (!rates.input || !rates.output) {
      throw Error("`plugins.prices.models." + model + "` has no built-in price; give both `input` and `output`");
    }
    m_rates[canonical_name(model)] = rates;
  }
}

std::optional<double> PriceTable::price(const Usage& usage) const {
  const Rates* rates = find(usage.model);
  if (rates == nullptr) {
    rates = find("default");
  }
  if (rates == nullptr || !rates->input || !rates->output) {
    return std::nullopt;
  }
  const auto cost = [](uint64_t tokens, double rate) { return static_cast<double>(tokens) * rate; };
  return (cost(usage.input, *rates->input) + cost(usage.cache_read, rates->cache_read.value_or(*rates->input))
          + cost(usage.cache_write, rates->cache_write.value_or(*rates->input)) + cost(usage.output, *rates->output))
         / 1e6;
}

const Rates* PriceTable::find(std::string_view model) const {
  for (const std::string& name : lookup_names(model)) {
    if (const auto row = m_rates.find(name); row != m_rates.end()) {
      return &row->second;
    }
  }
  return nullptr;
}

}  // namespace ralph::prices
