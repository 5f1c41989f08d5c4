#include "cli/options/config.hpp"

#include <algorithm>

#include "system/environment.hpp"

namespace ralph {

void Config::declare(const std::string& option, Layer layer) { m_values[option][layer]; }

void Config::add(const std::string& option, Entry entry) { m_values[option][entry.layer].push_back(std::move(entry)); }

void Config::set(const std::string& option, std::string value, Layer layer) {
  m_values[option][layer] = {{"", std::move(value), option, layer}};
}

void Config::forget(Layer layer, const Strings& but) {
  for (auto& [option, layers] : m_values) {
    if (std::ranges::count(but, option) == 0) {
      layers.erase(layer);
    }
  }
  std::erase_if(m_values, [](const auto& option) { return option.second.empty(); });
}

std::optional<Config::Layer> Config::layer_of(std::string_view option) const {
  const auto found = m_values.find(option);
  return found == m_values.end() ? std::nullopt : std::optional(found->second.rbegin()->first);
}

Strings Config::options_in(Layer layer) const {
  Strings options;
  for (const auto& [option, layers] : m_values) {
    if (layers.contains(layer)) {
      options.push_back(option);
    }
  }
  return options;
}

std::vector<Config::Entry> Config::entries(std::string_view option) const {
  const auto found = m_values.find(option);
  return found == m_values.end() ? std::vector<Entry>() : found->second.rbegin()->second;
}

std::vector<Config::Entry> Config::all_entries(std::string_view option) const {
  std::vector<Entry> all;
  if (const auto found = m_values.find(option); found != m_values.end()) {
    for (const auto& [layer, entries] : found->second) {
      all.insert(all.end(), entries.begin(), entries.end());
    }
  }
  return all;
}

std::vector<Config::Entry> Config::merged_entries(std::string_view option) const {
  std::vector<Entry> merged = all_entries(option);
  std::map<std::string, Layer> strongest;
  for (const Entry& entry : merged) {
    strongest[entry.key] = entry.layer;
  }
  std::erase_if(merged, [&](const Entry& entry) { return entry.layer != strongest[entry.key]; });
  return merged;
}

bool Config::flag(std::string_view option, bool fallback) const { return parse_flag(text(option)).value_or(fallback); }

std::string Config::text(std::string_view option, std::string_view fallback) const {
  const Strings values = list(option);
  return values.empty() ? std::string(fallback) : values.back();
}

Strings Config::list(std::string_view option) const {
  Strings values;
  for (const Entry& entry : entries(option)) {
    values.push_back(entry.value);
  }
  return values;
}

std::optional<size_t> Config::count(std::string_view option) const { return parse_count(text(option)); }

std::optional<Seconds> Config::seconds(std::string_view option) const {
  const std::optional<double> value = parse_seconds(text(option));
  return value ? std::optional(Seconds(*value)) : std::nullopt;
}

double Config::dollars(std::string_view option) const { return parse_dollars(text(option)).value_or(0); }

fs::path Config::path(std::string_view option, const fs::path& project) const {
  const std::string given = text(option);
  if (given.empty()) {
    return {};
  }
  return layer_of(option) == Layer::command_line ? fs::absolute(given) : project / expand_path(given).value_or(given);
}

}  // namespace ralph
