// The C++ wrapper's common part. It is header-only: none of these types crosses the library boundary.
// The C headers are the specification; the comments here say only what the wrapper adds.
#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "plugin.h"

namespace ralph {

using Strings = std::vector<std::string>;

// A failure to show to the user. The wrapper turns any exception into the ABI's error.
class Error : public std::runtime_error {
public:
  explicit Error(const std::string& message, uint32_t line = 0) : std::runtime_error(message), m_line(line) {}
  uint32_t line() const { return m_line; }

private:
  uint32_t m_line;
};

struct Setting {
  std::string key;
  std::string value;
};

struct Settings {
  std::vector<Setting> entries;

  // Every value of a key, in order. A single value and a list of one are the same.
  Strings list(std::string_view key) const {
    Strings values;
    for (const Setting& entry : entries) {
      if (entry.key == key) {
        values.push_back(entry.value);
      }
    }
    return values;
  }

  std::string get(std::string_view key, std::string_view fallback = {}) const {
    Strings values = list(key);
    return values.empty() ? std::string(fallback) : std::move(values.back());
  }
};

struct SettingInfo {
  std::string key;
  std::string description;
  bool personal = false;
};

struct PluginInfo {
  std::string name;
  std::string version;
  std::string description;
  uint32_t rank = 0;
  std::vector<SettingInfo> settings{};
  Strings secrets{};
};

namespace abi {

inline ralph_text text(std::string_view value) { return {value.data(), value.size()}; }

inline std::string_view view(ralph_text value) {
  return value.length == 0 ? std::string_view() : std::string_view(value.data, value.length);
}

inline std::string copy(ralph_text value) { return std::string(view(value)); }

inline Strings copy(ralph_texts values) {
  Strings strings;
  strings.reserve(values.count);
  for (const ralph_text& value : std::span(values.items, values.count)) {
    strings.push_back(copy(value));
  }
  return strings;
}

// Lends strings to a C call. They must outlive it.
class Texts {
public:
  explicit Texts(const Strings& strings) {
    m_items.reserve(strings.size());
    for (const std::string& value : strings) {
      m_items.push_back(text(value));
    }
  }
  ralph_texts get() const { return {m_items.data(), m_items.size()}; }

private:
  std::vector<ralph_text> m_items;
};

// An output that appends to a string.
inline ralph_output output_to(std::string& target) {
  return {&target, [](void* context, ralph_text piece) { static_cast<std::string*>(context)->append(view(piece)); }};
}

// Runs the body on the called side of the boundary. Returns false if it threw, after setting `error`.
template <class Body>
bool guarded(const ralph_error* error, Body&& body) noexcept {
  try {
    body();
    return true;
  } catch (const Error& failure) {
    error->set(error->context, text(failure.what()), failure.line());
  } catch (const std::exception& failure) {
    error->set(error->context, text(failure.what()), 0);
  } catch (...) {
    error->set(error->context, text("unknown exception"), 0);
  }
  return false;
}

// Makes a call across the boundary, and throws its error if the result is false or null.
template <class Call>
auto checked(Call&& call) {
  std::optional<Error> failure;
  const ralph_error error{&failure, [](void* context, ralph_text message, uint32_t line) {
                            static_cast<std::optional<Error>*>(context)->emplace(copy(message), line);
                          }};
  auto result = call(&error);
  if (!result) {
    throw failure.value_or(Error("the plugin failed without saying why"));
  }
  return result;
}

}  // namespace abi

// The host's services. Copies are cheap, and valid as long as the plugin's instance.
class Host {
public:
  struct Result {
    int status = -1;
    std::string output;
  };

  explicit Host(const ralph_host* host) : m_host(host) {}

  void warn(std::string_view message) const { m_host->warn(m_host->context, abi::text(message)); }

  bool stopping() const { return m_host->stopping(m_host->context); }

  Result run_program(const Strings& argv, std::string_view input, double timeout_seconds) const {
    Result result;
    const ralph_output output = abi::output_to(result.output);
    result.status =
        m_host->run_program(m_host->context, abi::Texts(argv).get(), abi::text(input), timeout_seconds, &output);
    return result;
  }

private:
  const ralph_host* m_host;
};

namespace abi {

template <class Plugin>
void* create(const ralph_host* host, const ralph_setting* entries, size_t count, const ralph_error* error) {
  Plugin* instance = nullptr;
  guarded(error, [&] {
    Settings settings;
    for (const ralph_setting& entry : std::span(entries, count)) {
      settings.entries.push_back({copy(entry.key), copy(entry.value)});
    }
    if constexpr (std::is_constructible_v<Plugin, const Settings&, Host>) {
      instance = new Plugin(settings, Host(host));
    } else if constexpr (std::is_constructible_v<Plugin, const Settings&>) {
      instance = new Plugin(settings);
    } else {
      instance = new Plugin();
    }
  });
  return instance;
}

template <class Plugin>
ralph_plugin describe(uint32_t kind, const void* functions) {
  static const PluginInfo info = Plugin::plugin_info();
  static const Texts secrets(info.secrets);
  static const std::vector<ralph_setting_info> settings = [] {
    std::vector<ralph_setting_info> keys;
    for (const SettingInfo& setting : info.settings) {
      keys.push_back({text(setting.key), text(setting.description), setting.personal});
    }
    return keys;
  }();
  return {.abi_version = RALPH_ABI_VERSION,
          .size = sizeof(ralph_plugin),
          .kind = kind,
          .rank = info.rank,
          .name = text(info.name),
          .version = text(info.version),
          .description = text(info.description),
          .settings = settings.data(),
          .setting_count = settings.size(),
          .secrets = secrets.get(),
          .create = &create<Plugin>,
          .destroy = [](void* instance) { delete static_cast<Plugin*>(instance); },
          .functions = functions,
          .extension = [](const char* id) -> const void* {
            if constexpr (requires { Plugin::extension(id); }) {
              return Plugin::extension(id);
            } else {
              return nullptr;
            }
          }};
}

}  // namespace abi
}  // namespace ralph

// Exports a class that derives from Engine, Source, Notifier or CostModel. The class has
// `static PluginInfo plugin_info()`, and a constructor that takes (const Settings&, Host), (const Settings&) or
// nothing, and throws Error if the settings are wrong. It may have `static const void* extension(std::string_view id)`.
#define RALPH_EXPORT_PLUGIN(Plugin) extern "C" const ralph_plugin ralph_plugin_entry = Plugin::entry<Plugin>()
