#include "policies/commit_guards.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "system/text.hpp"

namespace ralph {
namespace {

constexpr uintmax_t k_largest_file = 50U << 20U;

bool is_env_file(const std::string& name) {
  const Strings samples{".example", ".sample", ".template", ".dist", ".defaults", ".schema"};
  return (name == ".env" || name.starts_with(".env.")) && !contains(samples, fs::path(name).extension().string());
}

bool is_private_key(const fs::path& file) {
  const std::string start = read_file(file, 4096).value_or("");
  const std::vector<std::string_view> lines = split(start, '\n');
  return std::ranges::any_of(lines, [](std::string_view line) {
    const bool opens_one = line.starts_with("-----BEGIN ") || trim(line).starts_with("\"private_key\": \"-----BEGIN ");
    return opens_one && line.find("PRIVATE KEY") != std::string_view::npos;
  });
}

// The part of the path that is a folder of installed packages, unless the project commits that folder.
std::optional<std::string> dependency_folder(const Git& git, const fs::path& path, std::map<fs::path, bool>& known) {
  fs::path folder;
  for (const fs::path& part : path.parent_path()) {
    folder /= part;
    const auto [verdict, is_new] = known.try_emplace(folder, false);
    if (is_new
        && (part == "node_modules" || part == "bower_components" || fs::exists(git.folder() / folder / "pyvenv.cfg"))) {
      verdict->second = !git.attempt({"cat-file", "-e", "HEAD:" + folder.string()}).ok();
    }
    if (verdict->second) {
      return folder;
    }
  }
  return std::nullopt;
}

// As stored, so that a file in LFS passes.
bool is_too_large(const Git& git, const Change& change) {
  std::error_code not_a_file;
  const uintmax_t size = fs::file_size(git.folder() / change.path, not_a_file);
  return !not_a_file && size > k_largest_file && std::stoull(git({"cat-file", "-s", change.object})) > k_largest_file;
}

std::optional<Refusal> screen_new_file(const Git& git, const Change& change, std::map<fs::path, bool>& folders) {
  const Strings litter{"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache",
                       ".nyc_output", ".DS_Store",     "*.ralph-new"};
  const auto withheld = [](std::string path, const char* reason) {
    return Refusal{std::move(path), reason, Refusal::Kind::withheld};
  };
  if (const std::optional<std::string> folder = dependency_folder(git, change.path, folders)) {
    return withheld(*folder, "is a folder of installed dependencies");
  }
  if (matches_any(change.path, litter)) {
    return Refusal{change.path, "is a cache", Refusal::Kind::litter};
  }
  if (is_env_file(fs::path(change.path).filename())) {
    return withheld(change.path, "is a file for secrets");
  }
  if (change.mode == "160000"
      && read_file(git.folder() / ".gitmodules").value_or("").find(change.path) == std::string::npos) {
    return withheld(change.path, "is a git repository of its own, whose files would not be committed");
  }
  if (change.mode != "120000" && is_private_key(git.folder() / change.path)) {
    return withheld(change.path, "is a private key");
  }
  return std::nullopt;
}

}  // namespace

bool matches_glob(const std::string& path, std::string pattern) {
  pattern.erase(pattern.find_last_not_of('/') + 1);
  const bool at_any_depth = pattern.find('/') == std::string::npos || pattern.starts_with("**/");
  pattern.erase(0, pattern.starts_with("**/") ? 3 : pattern.starts_with("./") ? 2 : pattern.starts_with('/') ? 1 : 0);
  if (const size_t stars = pattern.find("/**/");
      stars != std::string::npos
      && matches_glob(path, (at_any_depth ? "**/" : "/") + std::string(pattern).erase(stars, 3))) {
    return true;
  }
  const int flags = FNM_LEADING_DIR | (pattern.find("**") == std::string::npos ? FNM_PATHNAME : 0);
  for (size_t start = 0; fnmatch(pattern.c_str(), path.c_str() + start, flags) != 0;) {
    start = path.find('/', start) + 1;
    if (start == 0 || !at_any_depth) {
      return false;
    }
  }
  return true;
}

CommitGuards::CommitGuards(Strings protected_paths, Strings allowed)
    : m_protected(std::move(protected_paths)), m_allowed(std::move(allowed)) {}

std::vector<Refusal> CommitGuards::screen(const Git& workspace, const std::vector<Change>& changes) const {
  std::vector<Refusal> refusals;
  std::map<fs::path, bool> folders;
  for (const Change& change : changes) {
    std::optional<Refusal> refusal;
    if (change.status != 'D' && !matches_any(change.path, m_allowed)) {
      refusal = change.status == 'A' ? screen_new_file(workspace, change, folders) : std::nullopt;
      if (!refusal && is_too_large(workspace, change)) {
        refusal = {change.path, "is larger than 50 MB",
                   change.status == 'A' ? Refusal::Kind::withheld : Refusal::Kind::forbidden};
      }
    }
    if (!refusal && matches_any(change.path, m_protected)) {
      refusal = {change.path, "is protected by the `protect` setting"};
    }
    if (refusal && (refusals.empty() || refusals.back().path != refusal->path)) {
      refusals.push_back(std::move(*refusal));
    }
  }
  return refusals;
}

bool matches_any(const std::string& path, const Strings& patterns) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return matches_glob(path, pattern); });
}

}  // namespace ralph
