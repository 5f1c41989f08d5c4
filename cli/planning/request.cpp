#include "cli/planning/request.hpp"

#include <fcntl.h>

#include "cli/task_file.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr size_t k_largest_prd = 300'000;

std::string unused_file_name(const fs::path& root, const fs::path& wanted) {
  fs::path name = wanted;
  for (int number = 2; fs::exists(fs::symlink_status(root / name)); ++number) {
    name.replace_filename(fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
  }
  return name;
}

std::string read_prd_text(const std::string& name) {
  const std::optional<std::string> text = read_file(name, k_largest_prd + 1);
  if (!text) {
    fail("there is no file {}. Correct the path, or describe the idea in words.", name);
  }
  if (text->size() > k_largest_prd) {
    fail("{} is larger than 300 kB, which is too much to plan at once. Split it.", name);
  }
  if (trim(*text).empty() || first_byte_not_text(*text) != std::string::npos) {
    fail("{} is empty, or is not UTF-8 text. Give a PRD in Markdown.", name);
  }
  return *text;
}

bool is_meant_as_prd(const std::string& word) {
  std::error_code too_long;
  return fs::is_regular_file(word, too_long) || (word.ends_with(".md") && word.find(' ') == std::string::npos);
}

// prd.json would be found before any other backlog, so a project that has one gets a name that must be asked for.
std::string backlog_name_for(App& app, const std::string& prd_name) {
  const fs::path& root = app.repository().root();
  const bool is_first = std::ranges::all_of(usual_task_files(app, root), [&](const fs::path& file) {
    return fs::weakly_canonical(file) == fs::weakly_canonical(root / prd_name);
  });
  const std::string slug = slug_of(fs::path(prd_name).stem().string());
  return unused_file_name(
      root, is_first ? "prd.json" : fmt::format("tasks/{}{}.json", slug.starts_with("prd-") ? "" : "prd-", slug));
}

}  // namespace

PlanRequest read_plan_request(App& app, const std::string& word) {
  if (trim(word).empty()) {
    fail("there is nothing to plan. Give an idea in quotes, or the path of a PRD.");
  }
  const fs::path& root = app.repository().root();
  PlanRequest request{word, unused_file_name(root, fmt::format("tasks/prd-{}.md", slug_of(word)))};
  if (is_meant_as_prd(word)) {
    const fs::path file = fs::weakly_canonical(fs::absolute(word));
    request = {read_prd_text(word), is_within(file, root) ? file.lexically_relative(root) : file, true};
  }
  request.backlog_name = backlog_name_for(app, request.prd_name);
  return request;
}

std::string write_new_file(const fs::path& root, const std::string& name, std::string_view content) {
  std::string unused = unused_file_name(root, name);
  const File file = File::open(root / unused, O_WRONLY | O_CREAT | O_EXCL);
  file.write(content);
  file.sync();
  return unused;
}

}  // namespace ralph
