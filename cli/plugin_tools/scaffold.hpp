#pragma once

#include "host/descriptor.hpp"

namespace ralph {

// Whether it is made of what plugin.h allows.
bool is_plugin_name(std::string_view name);

// Makes `folder`, with the SDK's template for that kind in it, and returns the names of the files.
// Throws, having written nothing, if the name cannot be a plugin's or something is already there.
Strings write_plugin_project(PluginKind kind, const std::string& name, const fs::path& folder);

}  // namespace ralph
