#include "system/repository.hpp"

#include <git2.h>

#include <algorithm>
#include <map>

#include "system/libgit2_start.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

// Calls a libgit2 function that returns an object through its first argument. Null if it fails.
template <class Object, class... Parameters, class... Arguments>
Owned<Object> acquire(void (*release)(Object*), int (*function)(Object**, Parameters...), Arguments... arguments) {
  Object* object = nullptr;
  return {function(&object, arguments...) == 0 ? object : nullptr, release};
}

std::string hex(const git_oid* id) { return id == nullptr ? "" : git_oid_tostr_s(id); }

// The root, the git folder and the common git folder.
Strings discover(const fs::path& folder) {
  if (!fs::is_directory(folder)) {
    fail("there is no folder {}", folder.string());
  }
  start_libgit2();
  const auto opened =
      acquire(git_repository_free, git_repository_open_ext, folder.c_str(), GIT_REPOSITORY_OPEN_FROM_ENV, nullptr);
  if (opened && git_repository_workdir(opened.get()) != nullptr
      && fs::is_directory(git_repository_workdir(opened.get()))) {
    return {fs::canonical(git_repository_workdir(opened.get())), fs::canonical(git_repository_path(opened.get())),
            fs::canonical(git_repository_commondir(opened.get()))};
  }
  const Completed found =
      Git(folder).attempt({"rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir"});
  if (found.errors.find("not a git repository") != std::string::npos) {
    fail("{} is not in a git repository. Go to your project, or make this folder one with `git init`.",
         fs::absolute(folder).string());
  }
  if (!found.ok()) {
    fail("git cannot use {}: {}", folder.string(), trim(found.errors));
  }
  const std::vector<std::string_view> lines = split(found.output, '\n');
  return {lines.begin(), lines.end()};
}

std::optional<std::string> answer_of(const Completed& completed) {
  return completed.ok() ? std::optional(std::string(trim(completed.output))) : std::nullopt;
}

}  // namespace

Repository::Repository(const fs::path& folder) : Repository(discover(folder)) {}

Repository::Repository(const Strings& folders)
    : m_git(folders.at(0)), m_git_dir(folders.at(1)), m_common_dir(folders.at(2)) {}

git_repository* Repository::library() const {
  if (!m_library) {
    start_libgit2();
    git_libgit2_opts(GIT_OPT_ENABLE_CACHING, 0);
    m_library = acquire(git_repository_free, git_repository_open, root().c_str());
  }
  return m_library->get();
}

std::optional<std::string> Repository::resolve(const std::string& ref) const {
  if (const std::lock_guard lock(m_mutex); library() != nullptr) {
    git_oid id;
    const int result = git_reference_name_to_id(&id, library(), ref.c_str());
    if (result == 0 || result == GIT_ENOTFOUND) {
      return result == 0 ? std::optional(hex(&id)) : std::nullopt;
    }
  }
  return answer_of(m_git.attempt({"rev-parse", "--quiet", "--verify", ref}));
}

std::string Repository::current_branch() const {
  const std::string name = [&]() -> std::string {
    if (const std::lock_guard lock(m_mutex); library() != nullptr) {
      if (const auto head = acquire(git_reference_free, git_reference_lookup, library(), "HEAD")) {
        const char* target = git_reference_symbolic_target(head.get());
        return target == nullptr ? "" : target;
      }
    }
    return answer_of(m_git.attempt({"symbolic-ref", "--quiet", "HEAD"})).value_or("");
  }();
  return name.starts_with("refs/heads/") ? name.substr(std::string_view("refs/heads/").size()) : "";
}

Commit Repository::commit(const std::string& id) const {
  git_oid parsed;
  if (const std::lock_guard lock(m_mutex); library() != nullptr && git_oid_fromstr(&parsed, id.c_str()) == 0) {
    if (const auto found = acquire(git_commit_free, git_commit_lookup, library(), &parsed)) {
      return {id, hex(git_commit_tree_id(found.get())), hex(git_commit_parent_id(found.get(), 0)),
              git_commit_message(found.get())};
    }
  }
  const Strings fields = m_git.paths({"log", "-1", "--no-show-signature", "--format=%T%x00%P%x00%B%x00", id, "--"});
  return {id, fields.at(0), fields.at(1).substr(0, fields.at(1).find(' ')), fields.at(2)};
}

bool Repository::has_file(const std::string& commit, const std::string& path) const {
  if (const std::lock_guard lock(m_mutex); library() != nullptr) {
    if (const auto tree = acquire(git_object_free, git_revparse_single, library(), (commit + "^{tree}").c_str())) {
      return acquire(git_tree_entry_free, git_tree_entry_bypath, reinterpret_cast<const git_tree*>(tree.get()),
                     path.c_str())
             != nullptr;
    }
  }
  return m_git.attempt({"cat-file", "-e", commit + ":" + path}).ok();
}

std::optional<std::string> Repository::file_at(const std::string& commit, const std::string& path) const {
  const std::string name = commit + ":" + path;
  if (const std::lock_guard lock(m_mutex); library() != nullptr) {
    const auto object = acquire(git_object_free, git_revparse_single, library(), name.c_str());
    if (object && git_object_type(object.get()) == GIT_OBJECT_BLOB) {
      const auto* blob = reinterpret_cast<const git_blob*>(object.get());
      return std::string(static_cast<const char*>(git_blob_rawcontent(blob)), git_blob_rawsize(blob));
    }
  }
  const Completed shown = m_git.attempt({"cat-file", "blob", name});
  return shown.ok() ? std::optional(shown.output) : std::nullopt;
}

std::string Repository::unfinished_operation() const {
  static const std::array<std::pair<const char*, const char*>, 5> k_marks{{{"rebase-merge", "rebase"},
                                                                           {"rebase-apply", "rebase"},
                                                                           {"MERGE_HEAD", "merge"},
                                                                           {"CHERRY_PICK_HEAD", "cherry-pick"},
                                                                           {"REVERT_HEAD", "revert"}}};
  for (const auto& [file, operation] : k_marks) {
    if (fs::exists(m_git_dir / file)) {
      return operation;
    }
  }
  return {};
}

const Settings& Repository::config() const {
  const std::lock_guard lock(m_mutex);
  if (!m_config) {
    Settings settings;
    for (const std::string& entry : m_git.paths({"config", "--list", "-z"})) {
      const size_t end = entry.find('\n');
      settings.entries.push_back({entry.substr(0, end), end == std::string::npos ? "true" : entry.substr(end + 1)});
    }
    // The last one is the override with which Git turns hooks off.
    const auto is_hooks_path = [](const Setting& entry) { return entry.key == "core.hookspath"; };
    settings.entries.erase(std::find_if(settings.entries.rbegin(), settings.entries.rend(), is_hooks_path).base() - 1);
    m_config = std::move(settings);
  }
  return *m_config;
}

bool Repository::config_is_true(std::string_view key) const {
  return contains({"true", "yes", "on", "1"}, lower_case(config().get(key)));
}

std::optional<fs::path> Repository::checkout_of(const std::string& branch) const {
  if (!fs::exists(m_common_dir / "worktrees")) {
    return current_branch() == branch ? std::optional(root()) : std::nullopt;
  }
  fs::path folder;
  for (const std::string& field : m_git.paths({"worktree", "list", "--porcelain", "-z"})) {
    if (field.starts_with("worktree ")) {
      folder = field.substr(field.find(' ') + 1);
    } else if (field == "branch refs/heads/" + branch) {
      return folder;
    }
  }
  return std::nullopt;
}

std::string with_insertions_only(std::string_view before, std::string_view after) {
  start_libgit2();
  git_diff_options options{};
  git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
  options.context_lines = 0;
  std::map<int, git_diff_hunk> insertions;  // By the number of old lines before them.
  const auto on_hunk = [](const git_diff_delta* /*delta*/, const git_diff_hunk* hunk, void* found) {
    if (hunk->old_lines == 0) {
      static_cast<decltype(insertions)*>(found)->emplace(hunk->old_start, *hunk);
    }
    return 0;
  };
  git_diff_buffers(before.data(), before.size(), nullptr, after.data(), after.size(), nullptr, &options, nullptr,
                   nullptr, on_hunk, nullptr, &insertions);

  const auto start_of = [](std::string_view text, const std::vector<std::string_view>& lines, int index) {
    return static_cast<size_t>(index) < lines.size() ? static_cast<size_t>(lines[index].data() - text.data())
                                                     : text.size();
  };
  const std::vector<std::string_view> old_lines = split(before, '\n');
  const std::vector<std::string_view> new_lines = split(after, '\n');
  std::string merged;
  size_t copied = 0;
  for (const auto& [position, hunk] : insertions) {
    const size_t until = start_of(before, old_lines, position);
    const size_t from = start_of(after, new_lines, hunk.new_start - 1);
    merged.append(before.substr(copied, until - copied));
    merged.append(after.substr(from, start_of(after, new_lines, hunk.new_start - 1 + hunk.new_lines) - from));
    copied = until;
  }
  return merged.append(before.substr(copied));
}

}  // namespace ralph
