// The files that the model may touch. These functions run in ralph's own process, which nothing confines, so every path
// is checked here. No command of the model's runs meanwhile, so a path cannot change between its check and its use.
#pragma once

#include <filesystem>
#include <string>

namespace ralph::ollama {

// Errors are exceptions whose messages are meant for the model.
class Workspace {
public:
  explicit Workspace(const std::string& folder) : m_root(std::filesystem::canonical(folder)) {}

  // The real place of a path, relative to the root. Throws if that is outside the workspace or inside a `.git`.
  std::filesystem::path locate(const std::string& path) const;

  // The text of a file, or the names in a folder.
  std::string read(const std::string& path) const;

  // Creates or replaces a file, and keeps its permissions.
  void write(const std::string& path, std::string_view content) const;

  // Replaces the one occurrence of `old_text`.
  void edit(const std::string& path, std::string old_text, std::string new_text) const;

private:
  std::filesystem::path m_root;
};

}  // namespace ralph::ollama
