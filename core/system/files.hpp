#pragma once

#include <filesystem>

#include <ralph/plugin.hpp>

namespace ralph {

namespace fs = std::filesystem;

// Throws "cannot ACTION: REASON" for errno.
[[noreturn]] void fail_with_errno(std::string_view action);

// An open file descriptor.
class File {
public:
  File() = default;
  explicit File(int descriptor, std::string name = "a pipe") : m_descriptor(descriptor), m_name(std::move(name)) {}
  File(File&& other) noexcept { *this = std::move(other); }
  File& operator=(File&& other) noexcept;
  ~File();

  // With the flags of open(2). Creating a file also creates its folder.
  static File open(const fs::path& path, int flags);
  static File append_to(const fs::path& path);

  int get() const { return m_descriptor; }
  explicit operator bool() const { return m_descriptor >= 0; }

  size_t size() const;
  std::string read(size_t offset = 0, size_t limit = SIZE_MAX) const;
  void write(std::string_view bytes) const;
  void sync() const;

private:
  int m_descriptor = -1;
  std::string m_name;
};

// Nothing if there is no such file.
std::optional<std::string> read_file(const fs::path& path, size_t limit = SIZE_MAX);

// The last bytes, or none if there is no such file.
std::string read_tail(const fs::path& path, size_t limit);

// After a crash the file is the old or the new one, whole. Keeps the file's mode, and writes through a symbolic link.
void replace_file(const fs::path& path, std::string_view content);

// Sorted matches of a glob(3) pattern, which is taken relative to `folder`.
std::vector<fs::path> glob(const fs::path& folder, const std::string& pattern);

// When the file or its name last changed, in nanoseconds.
std::optional<int64_t> change_time(const fs::path& path);

bool is_within(const fs::path& path, const fs::path& folder);

// Throws if the disk that holds `path` is full, so that what failed for that reason is not blamed on a task.
void require_disk_space(const fs::path& path);

}  // namespace ralph
