#include "config.hpp"

#include <charconv>

#include "common/command_line.hpp"
#include "common/json.hpp"

namespace ralph::ollama {
namespace {

// As the `ollama` program reads OLLAMA_HOST: with no scheme it is http, and then the port may be left out too.
std::string complete_address(std::string address) {
  if (address.find("://") != std::string::npos) {
    return address;
  }
  if (address.empty() || address.starts_with(':')) {
    address.insert(0, "127.0.0.1");
  }
  const size_t path = std::min(address.find('/'), address.size());
  const size_t last_mark = address.find_last_of(":]", path);
  if (last_mark == std::string::npos || address[last_mark] == ']') {
    address.insert(path, ":11434");
  }
  return "http://" + address;
}

http::Url server_url(const Settings& settings) {
  std::string address = complete_address(settings.get("url", environment_variable("OLLAMA_HOST")));
  std::optional<http::Url> url = http::Url::parse(address.append(address.ends_with('/') ? "" : "/"));
  if (!url) {
    throw Error(
        "the server's address is not valid; set `plugins.ollama.url` or OLLAMA_HOST, as in http://127.0.0.1:11434");
  }
  return std::move(*url);
}

uint64_t positive_number(const std::string& name, const std::string& text) {
  uint32_t number = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, number).ptr != end || number == 0) {
    throw Error("`" + name + "` is `" + text + "`; give a whole number above 0");
  }
  return number;
}

void set_option(Config& config, const std::string& name, const std::string& value) {
  if (name == "num_ctx") {
    config.num_ctx = positive_number(name, value);
    return;
  }
  JsonReader reader;
  const Json json = reader.read(value);
  config.options[name] = json ? json.dump() : json_string(value);
}

}  // namespace

Config Config::read(const Settings& settings) {
  constexpr std::string_view prefix = "options.";
  Config config{.server = server_url(settings)};
  for (const auto& [key, value] : settings.entries) {
    if (key == "max_turns") {
      config.max_turns = positive_number(key, value);
    } else if (key == "command_timeout") {
      config.command_timeout = positive_number(key, value);
    } else if (key.starts_with(prefix)) {
      set_option(config, key.substr(prefix.size()), value);
    } else if (key != "url") {
      throw Error("`plugins.ollama." + key
                  + "` is not a setting; a model's option is written `options: {num_ctx: 65536}`");
    }
  }
  return config;
}

Config Config::with_arguments(const Strings& arguments) const {
  Config config = *this;
  for (const std::string& argument : arguments) {
    const size_t equals = argument.find('=');
    if (equals == std::string::npos || equals == 0 || argument.starts_with('-')) {
      throw Error("the argument `" + argument + "` is not a model's option");
    }
    set_option(config, argument.substr(0, equals), argument.substr(equals + 1));
  }
  return config;
}

}  // namespace ralph::ollama
