#include "set_up.hpp"

#include <fstream>
#include <sstream>

#include "issue.hpp"
#include "prose.hpp"

namespace ralph {

const std::map<std::string_view, std::string_view>& issue_templates();

namespace github {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view k_form_folder = ".github/ISSUE_TEMPLATE";
constexpr std::string_view k_form_name = "ralph-story.yml";

struct Label {
  std::string_view name;
  std::string_view colour;
  std::string_view description;
};

constexpr std::array k_labels{Label{k_story_label, "5319E7", "Ready for ralph to work on"},
                              Label{k_started_label, "FBCA04", "ralph is working on it"},
                              Label{k_rough_label, "D93F0B", "For ralph to rewrite as a story first"}};

// Returns whether it was missing.
bool create_label(const Repository& repository, const Label& label) {
  const auto is_there = [&] { return repository.find("/labels/" + std::string(label.name)).has_value(); };
  if (is_there()) {
    return false;
  }
  repository.write("POST", "/labels",
                   {{"name", json_string(label.name)},
                    {"color", json_string(label.colour)},
                    {"description", json_string(label.description)}},
                   is_there);
  return true;
}

// A form that applies the story label may be there under any name.
std::string story_form_name(const fs::path& folder) {
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    std::ostringstream text;
    text << std::ifstream(file.path()).rdbuf();
    if (file.path().stem() != "config" && text.view().find(k_story_label) != std::string_view::npos) {
      return file.path().filename();
    }
  }
  return std::string(k_form_name);
}

std::string write_unless_there(const fs::path& project, const std::string& name, std::string_view text) {
  const fs::path relative = fs::path(k_form_folder) / name;
  if (fs::exists(fs::symlink_status(project / relative))) {
    return "Kept " + relative.string() + ".\n";
  }
  if (!(std::ofstream(project / relative) << text << std::flush)) {
    throw Error("cannot write " + (project / relative).string());
  }
  return "Wrote " + relative.string() + "; commit and push it.\n";
}

}  // namespace

std::string create_labels(const Repository& repository) {
  repository.get("");  // A wrong name must not read as a missing label.
  std::string report;
  for (const Label& label : k_labels) {
    report += (create_label(repository, label) ? "Created the label " : "Kept the label ") + quote(label.name) + ".\n";
  }
  return report;
}

std::string write_issue_forms(const Repository& repository, const fs::path& project) {
  const std::string link = text_of(repository.get("")["html_url"]) + "/issues/new?labels=" + std::string(k_rough_label);
  const std::string chooser =
      "blank_issues_enabled: true\ncontact_links:\n  - name: Rough idea for ralph\n    url: " + json_string(link)
      + "\n    about: Say it in your own words, and ralph writes the story\n";
  fs::create_directories(project / k_form_folder);
  const std::string report =
      write_unless_there(project, story_form_name(project / k_form_folder), issue_templates().at(k_form_name));
  return report + write_unless_there(project, "config.yml", chooser);
}

}  // namespace github
}  // namespace ralph
