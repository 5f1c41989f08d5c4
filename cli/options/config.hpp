#pragma once

#include <map>

#include "cli/options/table.hpp"
#include "system/clock.hpp"
#include "system/files.hpp"

namespace ralph {

// The values of options, from the command line and the two settings files. They were checked when they were read.
class Config {
public:
  // From the weakest.
  enum class Layer { user_file, project_file, command_line };

  struct Entry {
    std::string key;  // Within a map, with dots between its levels. Otherwise empty.
    std::string value;
    std::string origin;  // "FILE:LINE", or the option as typed.
    Layer layer;
  };

  // An option is declared even if its list or map is empty.
  void declare(const std::string& option, Layer layer);
  void add(const std::string& option, Entry entry);
  void set(const std::string& option, std::string value, Layer layer = Layer::command_line);
  void forget(Layer layer, const Strings& but);

  std::optional<Layer> layer_of(std::string_view option) const;
  bool has(std::string_view option) const { return layer_of(option).has_value(); }

  Strings options_in(Layer layer) const;

  // Those of the strongest layer that has the option.
  std::vector<Entry> entries(std::string_view option) const;

  std::vector<Entry> all_entries(std::string_view option) const;

  // Those of all layers. For each key of the map, the strongest layer's.
  std::vector<Entry> merged_entries(std::string_view option) const;

  bool flag(std::string_view option, bool fallback = false) const;
  std::string text(std::string_view option, std::string_view fallback = {}) const;
  Strings list(std::string_view option) const;
  std::optional<size_t> count(std::string_view option) const;
  std::optional<Seconds> seconds(std::string_view option) const;
  double dollars(std::string_view option) const;

  // A path in a settings file is relative to the project, and one on the command line to the current folder.
  fs::path path(std::string_view option, const fs::path& project) const;

private:
  std::map<std::string, std::map<Layer, std::vector<Entry>>, std::less<>> m_values;
};

// Adds a settings file's values, if it exists. Throws, with the file and line, for anything that is wrong in it.
void read_settings_file(const fs::path& file, const std::string& name, Config::Layer layer, Config& config);

}  // namespace ralph
