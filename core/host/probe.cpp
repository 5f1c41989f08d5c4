#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "host/descriptor.hpp"
#include "system/platform.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr unsigned k_seconds_to_load = 10;

void read_entry(Descriptor& plugin) {
  const ralph_plugin& entry = load_entry(plugin);
  plugin.info = {plugin.name, abi::copy(entry.version), abi::copy(entry.description), entry.rank,
                 {},          abi::copy(entry.secrets)};
  for (const ralph_setting_info& setting : std::span(entry.settings, entry.setting_count)) {
    plugin.info.settings.push_back({abi::copy(setting.key), abi::copy(setting.description), setting.personal});
  }
  if (plugin.kind == PluginKind::engine) {
    const auto& engine = *static_cast<const ralph_engine*>(entry.functions);
    plugin.engine = {engine.flags, abi::copy(engine.programs), abi::copy(engine.install_hint),
                     abi::copy(engine.default_model), abi::copy(engine.state_paths)};
  } else if (plugin.kind == PluginKind::source) {
    const auto& source = *static_cast<const ralph_source*>(entry.functions);
    plugin.source.file_extensions = abi::copy(source.file_extensions);
    for (const ralph_usual_path& path : std::span(source.usual_paths, source.usual_path_count)) {
      plugin.source.usual_paths.push_back({abi::copy(path.pattern), path.rank});
    }
  }
}

// Carries descriptors from the child to the parent. The same calls write them in one and read them in the other.
class Wire {
public:
  Wire() = default;
  explicit Wire(std::string received) : m_bytes(std::move(received)), m_reading(true) {}

  const std::string& bytes() const { return m_bytes; }
  bool exhausted() const { return m_offset >= m_bytes.size(); }

  void carry(Descriptor& plugin) {
    PluginInfo& info = plugin.info;
    EngineInfo& engine = plugin.engine;
    all(plugin.problem, info.name, info.version, info.description, info.rank, info.settings, info.secrets);
    all(engine.flags, engine.programs, engine.install_hint, engine.default_model, engine.state_paths);
    all(plugin.source.file_extensions, plugin.source.usual_paths);
  }

private:
  template <class... Values>
  void all(Values&... values) {
    (carry(values), ...);
  }

  void carry(SettingInfo& setting) { all(setting.key, setting.description, setting.personal); }
  void carry(UsualPath& path) { all(path.pattern, path.rank); }

  template <class Value>
  void carry(Value& value) {
    if constexpr (!std::is_arithmetic_v<Value>) {
      size_t count = value.size();
      carry(count);
      value.resize(count);
      for (auto& item : value) {
        carry(item);
      }
    } else if (m_reading) {
      m_offset += m_bytes.copy(reinterpret_cast<char*>(&value), sizeof value, m_offset);
    } else {
      m_bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
  }

  std::string m_bytes;
  size_t m_offset = 0;
  bool m_reading = false;
};

[[noreturn]] void describe_in_child(std::span<Descriptor* const> plugins, const File& results) noexcept {
  const File nowhere = File::open("/dev/null", O_RDWR);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    dup2(nowhere.get(), stream);
  }
  for (Descriptor* plugin : plugins) {
    alarm(k_seconds_to_load);
    try {
      read_entry(*plugin);
    } catch (const std::exception& error) {
      plugin->problem = error.what();
    }
    Wire wire;
    wire.carry(*plugin);
    results.write(wire.bytes());
  }
  _exit(0);
}

std::string cause_of_death(int status) {
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) {
    return fmt::format("it took more than {} seconds to load", k_seconds_to_load);
  }
  return fmt::format("it crashed while loading ({}); the file is damaged, so install or build it again",
                     WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it ended the process");
}

}  // namespace

void probe(const std::vector<Descriptor*>& plugins) {
  std::span<Descriptor* const> left(plugins);
  while (!left.empty()) {
    const File results = anonymous_file();
    const pid_t child = fork();
    if (child < 0) {
      fail_with_errno("start a process");
    }
    if (child == 0) {
      describe_in_child(left, results);
    }
    int status = 0;
    waitpid(child, &status, 0);
    for (Wire wire(results.read()); !left.empty() && !wire.exhausted(); left = left.subspan(1)) {
      wire.carry(*left.front());
    }
    if (!left.empty()) {
      left.front()->problem = cause_of_death(status);
      left = left.subspan(1);
    }
  }
}

}  // namespace ralph
