#include "workspace.hpp"

#include <strings.h>

#include <fstream>
#include <ralph/plugin.hpp>
#include <set>

namespace ralph::ollama {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t k_largest_file = 16U << 20U;

std::string list_folder(const fs::path& folder) {
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    names.insert(entry.path().filename().string() + (fs::is_directory(entry.symlink_status()) ? "/\n" : "\n"));
  }
  std::string list;
  for (const std::string& name : names) {
    list += name;
  }
  return list;
}

std::string read_text(const fs::path& file, const std::string& path) {
  if (!fs::is_regular_file(file)) {
    throw Error("there is no file `" + path + "`");
  }
  const uintmax_t size = fs::file_size(file);
  if (size > k_largest_file) {
    throw Error("`" + path + "` is too large; use search or run");
  }
  std::string text(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(text.data(), static_cast<std::streamsize>(size))) {
    throw Error("`" + path + "` cannot be read");
  }
  if (text.find('\0') != std::string::npos) {
    throw Error("`" + path + "` is not a text file");
  }
  return text;
}

std::string with_crlf(std::string_view text) {
  std::string converted;
  for (const char letter : text) {
    converted.append(letter == '\n' && !converted.ends_with('\r') ? "\r" : "").push_back(letter);
  }
  return converted;
}

}  // namespace

fs::path Workspace::locate(const std::string& path) const {
  if (path.find('\0') != std::string::npos) {
    throw Error("a path cannot hold a NUL character");
  }
  fs::path relative = fs::weakly_canonical(m_root / path).lexically_relative(m_root);
  fs::path reached = m_root;
  for (const fs::path& part : relative) {
    reached /= part;
    if (part == "..") {
      throw Error("`" + path + "` is outside the workspace");
    }
    if (strcasecmp(part.c_str(), ".git") == 0) {
      throw Error("`" + path + "` belongs to git; use git commands");
    }
    // One is left if its target does not exist, or if the path reaches it through a folder that does not.
    if (fs::is_symlink(reached)) {
      throw Error("`" + path + "` goes through a symbolic link that cannot be followed");
    }
  }
  return relative;
}

std::string Workspace::read(const std::string& path) const {
  const fs::path place = m_root / locate(path);
  return fs::is_directory(place) ? list_folder(place) : read_text(place, path);
}

// By renaming, so that a full disk loses nothing and a hard link to a file elsewhere is not written through.
void Workspace::write(const std::string& path, std::string_view content) const {
  const fs::path file = m_root / locate(path);
  const fs::file_status status = fs::status(file);
  if (!file.has_filename() || (fs::exists(status) && !fs::is_regular_file(status))) {
    throw Error("`" + path + "` is not a file");
  }
  fs::create_directories(file.parent_path());
  const fs::path draft = file.parent_path() / ".ralph-draft";
  fs::remove(draft);
  std::ofstream stream(draft, std::ios::binary);
  stream << content;
  stream.close();
  if (!stream) {
    fs::remove(draft);
    throw Error("`" + path + "` cannot be written");
  }
  if (fs::exists(status)) {
    fs::permissions(draft, status.permissions());
  }
  fs::rename(draft, file);
}

void Workspace::edit(const std::string& path, std::string old_text, std::string new_text) const {
  std::string text = read_text(m_root / locate(path), path);
  // Models write line ends as "\n" whatever they have read.
  if (text.find("\r\n") != std::string::npos && text.find(with_crlf(old_text)) != std::string::npos) {
    old_text = with_crlf(old_text);
    new_text = with_crlf(new_text);
  }
  const size_t start = text.find(old_text);
  if (old_text.empty() || start == std::string::npos) {
    throw Error("`old_text` is not in `" + path + "`; read the file and copy the text exactly");
  }
  if (text.find(old_text, start + 1) != std::string::npos) {
    throw Error("`old_text` is in `" + path + "` more than once; include more of the lines around it");
  }
  write(path, text.replace(start, old_text.size(), new_text));
}

}  // namespace ralph::ollama
