#include "cli/built_in_files.hpp"

namespace ralph {

Strings write_built_in_files(std::string_view prefix, const fs::path& folder) {
  Strings written;
  for (const auto& [name, content] : built_in_files()) {
    if (is_within(name, prefix)) {
      const fs::path relative = fs::path(name).lexically_relative(prefix);
      if (!fs::exists(fs::symlink_status(folder / relative))) {
        replace_file(folder / relative, content);
        written.push_back(relative);
      }
    }
  }
  return written;
}

}  // namespace ralph
