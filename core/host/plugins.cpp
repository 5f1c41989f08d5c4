#include "host/plugins.hpp"

#include "host/loaded_engine.hpp"
#include "host/loaded_source.hpp"
#include "system/process.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

class LoadedNotifier final : public Notifier, public Instance<ralph_notifier> {
public:
  using Instance::Instance;

  void notify(const Notification& notification) override {
    const ralph_notification lent{sizeof(ralph_notification), abi::text(notification.type),
                                  abi::text(notification.summary), abi::text(notification.json),
                                  notification.needs_person};
    abi::checked([&](const ralph_error* error) { return table().notify(instance(), &lent, error); });
  }
};

class LoadedCostModel final : public CostModel, public Instance<ralph_cost_model> {
public:
  using Instance::Instance;

  std::optional<double> price(const Usage& usage) const override {
    const ralph_usage lent = abi::lend(usage);
    double usd = 0;
    return table().price(instance(), &lent, &usd) && usd >= 0 ? std::optional(usd) : std::nullopt;
  }
};

int32_t run_for_plugin(void* /*context*/, ralph_texts argv, ralph_text input, double timeout_seconds,
                       const ralph_output* output) {
  try {
    const Completed completed =
        run_to_end({.argv = abi::copy(argv), .input = abi::view(input)}, Seconds(timeout_seconds));
    output->write(output->context, abi::text(completed.output));
    return completed.timed_out ? -1 : completed.status;
  } catch (const std::exception&) {
    return -1;
  }
}

const void* no_extension(void* /*context*/, const char* /*id*/) { return nullptr; }

}  // namespace

Plugins::Plugins(std::vector<fs::path> folders, Warn warn)
    : m_catalog(std::move(folders)),
      m_warn(std::move(warn)),
      m_host{.size = sizeof(ralph_host),
             .context = this,
             .warn = [](void* self, ralph_text message) { static_cast<Plugins*>(self)->m_warn(abi::view(message)); },
             .run_program = run_for_plugin,
             .stopping = [](void* self) -> bool { return static_cast<Plugins*>(self)->m_stopping; },
             .extension = no_extension} {}

void Plugins::add_setting(const std::string& plugin, Setting setting) {
  m_settings[plugin].entries.push_back(std::move(setting));
}

template <class Adapter>
std::unique_ptr<Adapter> Plugins::instantiate(PluginKind kind, const std::string& name) {
  const Descriptor& plugin = m_catalog.get(kind, name);
  const std::lock_guard lock(m_mutex);
  std::vector<ralph_setting> settings;
  for (const Setting& setting : m_settings[name].entries) {
    if (plugin.accepts(setting.key)) {
      settings.push_back({abi::text(setting.key), abi::text(setting.value)});
    }
  }
  m_secrets.insert(m_secrets.end(), plugin.info.secrets.begin(), plugin.info.secrets.end());
  try {
    const ralph_plugin& entry = load_entry(plugin);
    return std::make_unique<Adapter>(entry, abi::checked([&](const ralph_error* error) {
                                       return entry.create(&m_host, settings.data(), settings.size(), error);
                                     }));
  } catch (const Error& error) {
    fail("the {} `{}` cannot be used: {}", name_of(kind), name, error.what());
  }
}

std::unique_ptr<Engine> Plugins::engine(const std::string& name) {
  return instantiate<LoadedEngine>(PluginKind::engine, name);
}

std::unique_ptr<Source> Plugins::source(const std::string& name) {
  return instantiate<LoadedSource>(PluginKind::source, name);
}

std::unique_ptr<Notifier> Plugins::notifier(const std::string& name) {
  return instantiate<LoadedNotifier>(PluginKind::notifier, name);
}

std::unique_ptr<CostModel> Plugins::cost_model(const std::string& name) {
  return instantiate<LoadedCostModel>(PluginKind::cost, name);
}

Strings Plugins::secrets() const {
  const std::lock_guard lock(m_mutex);
  return m_secrets;
}

}  // namespace ralph
