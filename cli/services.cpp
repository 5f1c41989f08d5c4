#include "cli/services.hpp"

#include <random>

#include "cli/built_in_files.hpp"
#include "policies/services.hpp"
#include "system/environment.hpp"
#include "system/ports.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr size_t k_longest_service_guide = 900;
const Strings k_service_keys{"command", "ready", "ready_text", "ready_timeout", "guide", "env"};
const Strings k_chromium_programs{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable"};

// A service as the settings give it.
struct ServiceSettings {
  Service service;
  std::string origin;
  Strings variables{};
};

bool is_service_word(std::string_view word, std::string_view punctuation) {
  return !word.empty() && std::ranges::all_of(word, [&](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || punctuation.find(letter) != std::string_view::npos;
  });
}

void take_service_setting(ServiceSettings& settings, const std::string& key, const Config::Entry& entry) {
  Service& service = settings.service;
  if (key == "command") {
    service.argv = {"/bin/sh", "-c", entry.value};
  } else if (key == "ready") {
    service.ready_command = entry.value;
  } else if (key == "ready_text") {
    service.ready_text = entry.value;
  } else if (key == "ready_timeout" && parse_seconds(entry.value)) {
    service.ready_timeout = Seconds(*parse_seconds(entry.value));
  } else if (key == "ready_timeout") {
    fail("{}: `ready_timeout` needs a time such as 90s or 2m", entry.origin);
  } else if (key == "guide" && entry.value.size() <= k_longest_service_guide) {
    service.guide = entry.value;
  } else if (key == "guide") {
    fail("{}: a guide goes into every prompt, so it may have {} bytes. Put the rest in a file, and name that.",
         entry.origin, k_longest_service_guide);
  } else if (key.starts_with("env.") && is_service_word(key.substr(4), "_")) {
    settings.variables.push_back(key.substr(4) + "=" + entry.value);
  } else if (key.starts_with("env")) {
    fail("{}: `env` needs `NAME: value` lines, with letters, digits and `_` in the names", entry.origin);
  } else {
    fail("{}: a service has no setting `{}`.{} It has: {}.", entry.origin, one_line(key, 60),
         suggestion(key, k_service_keys), join(k_service_keys, ", "));
  }
}

// In the order in which they are first named.
std::vector<ServiceSettings> read_service_settings(const Config& config) {
  std::vector<ServiceSettings> all;
  std::set<std::string> seen;
  for (const Config::Entry& entry : config.merged_entries("services")) {
    const std::string name = entry.key.substr(0, entry.key.find('.'));
    if (!is_service_word(name, "_-") || name == "browser") {
      fail("{}: a service's name has letters, digits, `_` and `-`, and `browser` is taken by --browser", entry.origin);
    }
    if (!seen.insert(entry.key).second) {
      fail("{}: `services.{}` needs a single value, not a list", entry.origin, one_line(entry.key, 60));
    }
    auto found = std::ranges::find(all, name, [](const ServiceSettings& known) { return known.service.name; });
    if (found == all.end()) {
      found = all.insert(found, {{.name = name}, entry.origin});
    }
    take_service_setting(*found, entry.key == name ? "command" : entry.key.substr(name.size() + 1), entry);
  }
  return all;
}

std::string service_port_variable(std::string name) {
  std::ranges::transform(name, name.begin(),
                         [](unsigned char letter) { return letter == '-' ? '_' : std::toupper(letter); });
  return "RALPH_" + name + "_PORT";
}

// Each gets the variables of those before it, so that a server can find its database.
std::vector<Service> configured_services(App& app) {
  // Above the ports of slots, below the ephemeral ones, and probably different for another repository.
  const int first_port =
      30'000 + 10 * static_cast<int>(std::stoul(short_hash(app.repository().root().string()), nullptr, 16) % 250);
  std::vector<Service> services;
  Strings so_far;
  for (auto& [service, origin, variables] : read_service_settings(app.config())) {
    if (service.argv.empty() || trim(service.argv.back()).empty()) {
      fail("{}: the service `{}` needs a `command`", origin, service.name);
    }
    const int port = unused_port(first_port);
    variables.push_back(fmt::format("{}={}", service_port_variable(service.name), port));
    std::ranges::copy(variables, std::back_inserter(so_far));
    service.environment = so_far;
    service.environment.push_back(fmt::format("RALPH_PORT={}", port));
    service.variables = [given = variables](int /*slot*/, const std::string& /*announced*/) { return given; };
    services.push_back(std::move(service));
  }
  return services;
}

fs::path find_chromium() {
  const std::string named = environment_value("RALPH_BROWSER_CHROMIUM");
  for (const std::string& name : named.empty() ? k_chromium_programs : Strings{named}) {
    if (const std::optional<fs::path> program = find_program(name)) {
      return *program;
    }
  }
  fail(
      "--browser needs Chromium or Chrome, and {}. Install it (on Debian: sudo apt install chromium), or name its "
      "program in RALPH_BROWSER_CHROMIUM.",
      named.empty() ? "neither is on PATH" : ProgramNotFound(named).what());
}

std::string browser_token() {
  const std::string given = environment_value("RALPH_BROWSER_TOKEN");
  std::random_device random;
  return given.empty() ? fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random()) : given;
}

Service browser_service(App& app) {
  const fs::path server = library_folder() / "browser/server/main.js";
  if (!fs::exists(server)) {
    fail("--browser needs {}, which is missing. Install ralph again.", server.string());
  }
  if (!find_program("node")) {
    fail("--browser needs Node.js 20 or later, and there is no `node` on PATH. Install it from https://nodejs.org.");
  }
  const std::string token = browser_token();
  Strings environment{"RALPH_BROWSER_TOKEN=" + token, "RALPH_BROWSER_CHROMIUM=" + find_chromium().string(),
                      "RALPH_BROWSER_DATA=" + (app.store().folder() / "browser").string()};
  if (app.config().flag("browser_visible")) {
    environment.emplace_back("RALPH_BROWSER_HEADLESS=false");
  }
  return {.name = "browser",
          .argv = {"node", server},
          .environment = environment,
          .confined = false,  // It keeps logins in the store, and Chromium has a sandbox of its own.
          .ready_text = "The browser listens on",
          .ready_timeout = Seconds(300),  // The first start downloads playwright-core.
          .guide = std::string(built_in_files().at("services/browser.md")),
          .variables = [token](int slot, const std::string& url) {
            return Strings{"RALPH_BROWSER_URL=" + url, "RALPH_BROWSER_PORT=" + url.substr(url.rfind(':') + 1),
                           "RALPH_BROWSER_TOKEN=" + (slot == 1 ? token : fmt::format("{}.{}", token, slot))};
          }};
}

}  // namespace

void add_services(App& app, Policies& policies) {
  std::vector<Service> services = configured_services(app);
  if (app.config().flag("browser") || app.config().flag("browser_visible")) {
    services.push_back(browser_service(app));
  }
  if (!services.empty()) {
    policies.push_back(std::make_unique<Services>(std::move(services)));
  }
}

}  // namespace ralph
