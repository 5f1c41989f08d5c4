// The settings of the ollama engine.
#pragma once

#include <map>
#include <ralph/plugin.hpp>

#include "http/url.hpp"

namespace ralph::ollama {

struct Config {
  http::Url server;
  uint64_t max_turns = 100;
  uint64_t command_timeout = 600;  // Seconds.
  uint64_t num_ctx = 32768;
  std::map<std::string, std::string> options{};  // The model's other options, as JSON.

  // These two throw Error.
  static Config read(const Settings& settings);
  Config with_arguments(const Strings& arguments) const;
};

}  // namespace ralph::ollama
