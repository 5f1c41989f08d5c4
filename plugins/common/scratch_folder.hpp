#pragma once

#include <string>
#include <string_view>

namespace ralph {

// A private temporary folder for the files of one run, which must not go into the workspace. Throws Error.
class ScratchFolder {
public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return m_path; }

  // Returns the file's path.
  std::string write(const std::string& name, std::string_view content) const;

  // Empty if there is no such file.
  std::string read(const std::string& name) const;

private:
  std::string m_path;
};

}  // namespace ralph
