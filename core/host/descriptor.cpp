#include "host/descriptor.hpp"

#include <algorithm>
#include <array>
#include <boost/dll/shared_library.hpp>
#include <map>
#include <ralph/notifier.hpp>

#include "system/text.hpp"

namespace ralph {
namespace {

constexpr std::array<std::string_view, 4> k_kind_names{"engine", "source", "notifier", "cost"};

template <class Functions, class... Members>
bool is_complete(const void* table, Members... members) {
  const auto* functions = static_cast<const Functions*>(table);
  return functions->size >= sizeof(Functions) && ((functions->*members != nullptr) && ...);
}

bool has_its_functions(const ralph_plugin& entry) {
  if (entry.create == nullptr || entry.destroy == nullptr || entry.functions == nullptr) {
    return false;
  }
  switch (static_cast<PluginKind>(entry.kind)) {
  case PluginKind::engine:
    return is_complete<ralph_engine>(entry.functions, &ralph_engine::run);
  case PluginKind::source:
    return is_complete<ralph_source>(entry.functions, &ralph_source::list, &ralph_source::record);
  case PluginKind::notifier:
    return is_complete<ralph_notifier>(entry.functions, &ralph_notifier::notify);
  case PluginKind::cost:
    return is_complete<ralph_cost_model>(entry.functions, &ralph_cost_model::price);
  }
  return false;
}

const ralph_plugin& find_entry(const fs::path& path) {
  namespace dll = boost::dll;
  std::error_code error;
  // Never unloaded: its threads and exit handlers may outlive any use that we know of.
  static auto& libraries = *new std::map<fs::path, dll::shared_library>();
  dll::shared_library& library = libraries[path];
  if (!library.is_loaded()) {
    library.load(path, dll::load_mode::rtld_now | dll::load_mode::rtld_local, error);
  }
  if (error) {
    const char* reason = dlerror();
    fail("it cannot be loaded: {}", reason == nullptr ? error.message() : reason);
  }
  if (!library.has("ralph_plugin_entry")) {
    fail("it does not export `ralph_plugin_entry`; in C++ add RALPH_EXPORT_PLUGIN(YourClass)");
  }
  return library.get<const ralph_plugin>("ralph_plugin_entry");
}

}  // namespace

std::string_view name_of(PluginKind kind) { return k_kind_names.at(static_cast<size_t>(kind) - 1); }

std::optional<PluginKind> plugin_kind_named(std::string_view name) {
  const auto* const found = std::ranges::find(k_kind_names, name);
  return found == k_kind_names.end() ? std::nullopt
                                     : std::optional(static_cast<PluginKind>(found - k_kind_names.begin() + 1));
}

bool Descriptor::accepts(std::string_view setting) const {
  return std::ranges::find(info.settings, setting.substr(0, setting.find('.')), &SettingInfo::key)
         != info.settings.end();
}

std::optional<Descriptor> plugin_file(const fs::path& path) {
  const std::string stem = path.stem();
  for (const std::string_view kind : k_kind_names) {
    const std::string prefix = fmt::format("ralph-{}-", kind);
    if (path.extension() == ".so" && stem.starts_with(prefix) && stem != prefix) {
      return Descriptor{*plugin_kind_named(kind), stem.substr(prefix.size()), fs::absolute(path)};
    }
  }
  return std::nullopt;
}

const ralph_plugin& load_entry(const Descriptor& plugin) {
  const ralph_plugin& entry = find_entry(plugin.path);
  if (entry.abi_version != RALPH_ABI_VERSION) {
    fail("it has ABI version {} and this ralph needs {}; build it again with this ralph's SDK", entry.abi_version,
         RALPH_ABI_VERSION);
  }
  if (entry.size < sizeof(ralph_plugin)) {
    fail("the `size` of its entry is {}; set it to sizeof(ralph_plugin)", entry.size);
  }
  if (entry.kind != static_cast<uint32_t>(plugin.kind) || abi::view(entry.name) != plugin.name) {
    fail("its entry does not say that it is the {} `{}`; make the kind and name agree with the file name",
         name_of(plugin.kind), plugin.name);
  }
  if (!has_its_functions(entry)) {
    fail("a mandatory function is missing, or the `size` of its functions is wrong; see the SDK's {}.h",
         name_of(plugin.kind));
  }
  return entry;
}

}  // namespace ralph
