#pragma once

#include "system/files.hpp"

namespace ralph {

// Empty if it is not set. The XDG_..._HOME variables have their standard defaults.
std::string environment_value(const std::string& name);

// This process's environment with changes: "NAME=value" sets a variable and "NAME" removes it.
Strings environment_with(const Strings& changes);

// Replaces a leading "~" or "$NAME". Nothing if that variable is not set.
std::optional<fs::path> expand_path(std::string_view path);

// Looks on PATH, or in `folder` if the name has a slash.
std::optional<fs::path> find_program(const std::string& name, const fs::path& folder = {});

// Where the keeper and the bundled plugins are, relative to the running program.
fs::path library_folder();

}  // namespace ralph
