#pragma once

#include <map>
#include <string>

namespace ralph {

// The scripts of a package.json, by name. None if it is malformed.
std::map<std::string, std::string> package_scripts(const std::string& document);

}  // namespace ralph
