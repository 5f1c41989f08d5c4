// A task source for files in the style of todo.txt: see the sample beside this file.
// The contract is in <ralph/source.h>.
#include <algorithm>
#include <ralph/source.hpp>
#include <sstream>

constexpr std::string_view k_done_mark = "x ";

struct Entry {
  ralph::Task task;
  size_t offset;  // Where its line starts in the document.
};

// [x ][(A) ]TITLE [id:ID] [after:ID]...
ralph::Task read_task(const std::string& line) {
  ralph::Task task;
  const bool is_done = line.starts_with(k_done_mark);
  task.state = is_done ? ralph::TaskState::done : ralph::TaskState::open;
  std::istringstream words(line.substr(is_done ? k_done_mark.size() : 0));
  for (std::string word; words >> word;) {
    if (task.title.empty() && word.size() == 3 && word.starts_with('(') && word.ends_with(')')) {
      task.priority = word[1] - 'A';
    } else if (word.starts_with("id:")) {
      task.id = word.substr(3);
    } else if (word.starts_with("after:")) {
      task.depends_on.push_back(word.substr(6));
    } else {
      task.title += (task.title.empty() ? "" : " ") + word;
    }
  }
  if (task.id.empty()) {
    task.id = task.title;  // Unlike a line number, it stays the same when other tasks come and go.
  }
  return task;
}

std::vector<Entry> read_entries(std::string_view document) {
  std::vector<Entry> entries;
  std::istringstream lines{std::string(document)};
  size_t offset = 0;
  uint32_t number = 0;
  for (std::string line; std::getline(lines, line); offset += line.size() + 1) {
    ralph::Task task = read_task(line);
    task.line = ++number;
    if (!task.title.empty()) {
      entries.push_back({task, offset});
    } else if (line.find_first_not_of(" \t\r") != std::string::npos) {
      throw ralph::Error("this task has no title; say what is to be done", number);
    }
  }
  return entries;
}

class TodoSource final : public ralph::Source {
public:
  static ralph::PluginInfo plugin_info() {
    return {.name = "my_plugin", .version = "0.1.0", .description = "One task a line, as in todo.txt"};
  }

  static ralph::SourceInfo source_info() { return {.file_extensions = {".txt"}, .usual_paths = {{"todo.txt", 1000}}}; }

  ralph::Backlog list(std::string_view document) override {
    ralph::Backlog backlog{.shape = "one task a line"};
    for (const Entry& entry : read_entries(document)) {
      backlog.tasks.push_back(entry.task);
    }
    return backlog;
  }

  // Changes the mark and no other byte. The same change may come twice.
  std::string record(std::string_view document, const ralph::StateChange& change) override {
    const std::vector<Entry> entries = read_entries(document);
    const auto entry = std::ranges::find(entries, change.id, [](const Entry& each) { return each.task.id; });
    if (entry == entries.end()) {
      throw ralph::Error("there is no task `" + change.id + "`");
    }
    return std::string(document).replace(entry->offset, entry->task.is_open() ? 0 : k_done_mark.size(),
                                         change.state == ralph::TaskState::done ? k_done_mark : "");
  }
};

RALPH_EXPORT_PLUGIN(TodoSource);
