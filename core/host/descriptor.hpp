#pragma once

#include <array>
#include <ralph/engine.hpp>
#include <ralph/source.hpp>

#include "system/files.hpp"

namespace ralph {

enum class PluginKind : uint32_t {
  engine = RALPH_KIND_ENGINE,
  source = RALPH_KIND_SOURCE,
  notifier = RALPH_KIND_NOTIFIER,
  cost = RALPH_KIND_COST,
};

inline constexpr std::array k_plugin_kinds{PluginKind::engine, PluginKind::source, PluginKind::notifier,
                                           PluginKind::cost};

// As in file names.
std::string_view name_of(PluginKind kind);
std::optional<PluginKind> plugin_kind_named(std::string_view name);

// All that is known of a plugin before it has an instance.
struct Descriptor {
  PluginKind kind = PluginKind::engine;
  std::string name{};
  fs::path path{};
  std::string problem{};  // Why it cannot be used. If there is one, what follows is empty.
  PluginInfo info{};
  EngineInfo engine{};
  SourceInfo source{};

  bool has_flag(uint32_t flag) const { return (engine.flags & flag) != 0; }
  bool accepts(std::string_view setting) const;
};

// The kind and name that a file name promises, if it is a plugin's.
std::optional<Descriptor> plugin_file(const fs::path& path);

// Fills in descriptors from their files. The libraries are loaded in a child process, because a damaged one kills
// the process that loads it.
void probe(const std::vector<Descriptor*>& plugins);

// Loads a library into this process for good. Throws if its entry breaks the contract.
const ralph_plugin& load_entry(const Descriptor& plugin);

}  // namespace ralph
