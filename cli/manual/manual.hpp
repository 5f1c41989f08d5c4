#pragma once

#include <string>

#include "run/template.hpp"
#include "system/files.hpp"

namespace ralph {

// Each takes the folder of the templates.
std::string man_page(const fs::path& templates);

// `shell` is bash, zsh or fish.
std::string completion_script(const fs::path& templates, std::string_view shell);

// The template with each {{name}} replaced.
std::string filled_in(const fs::path& file, const Variables& values);

}  // namespace ralph
