#include "scratch_folder.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <ralph/plugin.hpp>
#include <sstream>

namespace ralph {

ScratchFolder::ScratchFolder()
    : m_path(std::filesystem::absolute(std::filesystem::temp_directory_path() / "ralph-agent-XXXXXX")) {
  if (mkdtemp(m_path.data()) == nullptr) {
    throw Error("cannot create " + m_path + ": " + std::generic_category().message(errno) + "; check TMPDIR");
  }
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(m_path, ignored);
}

std::string ScratchFolder::write(const std::string& name, std::string_view content) const {
  const std::filesystem::path file = m_path + "/" + name;
  std::filesystem::create_directories(file.parent_path());
  if (!(std::ofstream(file) << content << std::flush)) {
    throw Error("cannot write " + file.string() + "; check that TMPDIR has room");
  }
  return file;
}

std::string ScratchFolder::read(const std::string& name) const {
  std::ostringstream content;
  content << std::ifstream(m_path + "/" + name).rdbuf();
  return content.str();
}

}  // namespace ralph
