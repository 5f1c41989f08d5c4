#include "system/files.hpp"

#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "system/text.hpp"

namespace ralph {

void fail_with_errno(std::string_view action) {
  const int code = errno;
  fail("cannot {}: {}{}", action, std::generic_category().message(code),
       code == ENOSPC || code == EDQUOT ? ". Free some space and run the same command again." : "");
}

File& File::operator=(File&& other) noexcept {
  std::swap(m_descriptor, other.m_descriptor);
  std::swap(m_name, other.m_name);
  return *this;
}

File::~File() {
  if (m_descriptor >= 0) {
    close(m_descriptor);
  }
}

File File::open(const fs::path& path, int flags) {
  if ((flags & O_CREAT) != 0 && path.has_parent_path()) {
    fs::create_directories(path.parent_path());
  }
  const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    fail_with_errno("open " + path.string());
  }
  return File(descriptor, path.string());
}

File File::append_to(const fs::path& path) { return open(path, O_RDWR | O_CREAT | O_APPEND); }

size_t File::size() const {
  struct stat status {};
  fstat(m_descriptor, &status);
  return static_cast<size_t>(status.st_size);
}

std::string File::read(size_t offset, size_t limit) const {
  const size_t total = size();
  std::string bytes(std::min(limit, total - std::min(offset, total)), '\0');
  size_t filled = 0;
  while (filled < bytes.size()) {
    const ssize_t count =
        pread(m_descriptor, &bytes[filled], bytes.size() - filled, static_cast<off_t>(offset + filled));
    if (count < 0) {
      fail_with_errno("read " + m_name);
    }
    if (count == 0) {
      bytes.resize(filled);
    }
    filled += static_cast<size_t>(count);
  }
  return bytes;
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(m_descriptor, bytes.data(), bytes.size());
    if (count < 0) {
      fail_with_errno("write " + m_name);
    }
    bytes.remove_prefix(static_cast<size_t>(count));
  }
}

void File::sync() const {
  if (fsync(m_descriptor) != 0 && errno != EINVAL) {
    fail_with_errno("write " + m_name);
  }
}

std::optional<std::string> read_file(const fs::path& path, size_t limit) {
  return fs::is_regular_file(path) ? std::optional(File::open(path, O_RDONLY).read(0, limit)) : std::nullopt;
}

std::string read_tail(const fs::path& path, size_t limit) {
  if (!fs::is_regular_file(path)) {
    return {};
  }
  const File file = File::open(path, O_RDONLY);
  return file.read(file.size() - std::min(limit, file.size()));
}

void replace_file(const fs::path& path, std::string_view content) {
  const fs::path real = fs::weakly_canonical(fs::absolute(path));
  const fs::path draft = real.parent_path() / ("." + real.filename().string() + ".ralph-new");
  try {
    const File file = File::open(draft, O_WRONLY | O_CREAT | O_TRUNC);
    if (fs::exists(real)) {
      fs::permissions(draft, fs::status(real).permissions());
    }
    file.write(content);
    file.sync();
    fs::rename(draft, real);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

std::vector<fs::path> glob(const fs::path& folder, const std::string& pattern) {
  std::string literal;
  for (const char letter : folder.string()) {
    literal.append(std::string_view("*?[\\").find(letter) == std::string_view::npos ? "" : "\\").push_back(letter);
  }
  glob_t found{};
  ::glob((fs::path(literal) / pattern).c_str(), 0, nullptr, &found);
  std::vector<fs::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

std::optional<int64_t> change_time(const fs::path& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0
             ? std::optional(status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec)
             : std::nullopt;
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

void require_disk_space(const fs::path& path) {
  std::error_code unknown;
  if (fs::space(path, unknown).available < (1U << 20U)) {
    errno = ENOSPC;
    fail_with_errno("go on in " + path.string());
  }
}

}  // namespace ralph
