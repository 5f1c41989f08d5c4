#include "names.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "label.hpp"
#include "text.hpp"
#include "vocabulary.hpp"

namespace ralph::sources {
namespace {

constexpr size_t k_max_dependencies = 2'000'000;

// The same for "US-001" and "us 1".
std::string loose_key(std::string_view name) {
  const std::string words = fold(name, " ");
  std::string key;
  for (size_t i = 0; i < words.size(); ++i) {
    const bool digit_next = i + 1 < words.size() && is_digit(words[i + 1]);
    const bool in_number = !key.empty() && is_digit(key.back());
    const bool padding = words[i] == '0' && digit_next && !in_number;
    if (!padding && (words[i] != ' ' || (in_number && digit_next))) {
      key += words[i];
    }
  }
  return key;
}

// Finds tasks by any name that they go by.
class Directory {
public:
  struct Entry {
    size_t first = 0;
    size_t end = 0;
    int rank = 0;  // Where two go by one name, the lower rank has it.
    bool shared = false;
  };

  Directory(const std::vector<Task>& tasks, const std::vector<TaskGroup>& groups) : m_tasks(tasks), m_groups(groups) {
    for (size_t i = 0; i < tasks.size(); ++i) {
      m_ids.emplace(tasks[i].id, i);
    }
  }

  std::optional<Entry> find(std::string_view name) {
    if (const auto found = m_ids.find(name); found != m_ids.end()) {
      return Entry{found->second, found->second + 1};
    }
    if (m_names.empty()) {
      index_names();
    }
    const Label label = label_of(name);
    const bool numbered = (label.kind == Label::Kind::task || label.word == "T") && label.rest.empty();
    for (const std::string& key :
         {"=" + std::string(name), loose_key(name), numbered ? loose_key(label.text.substr(label.word.size())) : ""}) {
      if (const auto found = m_names.find(key); found != m_names.end()) {
        return found->second;
      }
    }
    return std::nullopt;
  }

private:
  void index_names() {
    for (size_t i = 0; i < m_tasks.size(); ++i) {
      add_names(m_tasks[i].id, m_tasks[i].title, {i, i + 1, 0});
    }
    for (const TaskGroup& group : m_groups) {
      add_names(group.id, group.title, {group.first, group.end, 1});
    }
  }

  void add_names(std::string_view id, std::string_view title, const Entry& entry) {
    const auto add = [&](std::string key, int rank) {
      const Entry ranked{entry.first, entry.end, rank * 2 + entry.rank};
      if (key.empty() || entry.first == entry.end) {
        return;
      }
      Entry& known = m_names.try_emplace(std::move(key), ranked).first->second;
      known.shared = known.shared || (known.rank == ranked.rank && known.first != ranked.first);
      known = ranked.rank < known.rank ? ranked : known;
    };
    const Label label = label_of(title);
    const Label code = label_of(id);
    add("=" + std::string(title), 0);
    add(loose_key(id), 0);
    add(loose_key(title), 1);
    add(loose_key(label.text), 2);
    add(loose_key(label.rest), 3);
    add(loose_key(code.text.substr(code.word.size())), 4);
  }

  const std::vector<Task>& m_tasks;
  const std::vector<TaskGroup>& m_groups;
  std::unordered_map<std::string_view, size_t> m_ids;
  std::unordered_map<std::string, Entry> m_names;
};

// Splits at commas, semicolons, "and" and "&", but not inside parentheses.
std::vector<std::string_view> listed_names(std::string_view text) {
  std::vector<std::string_view> names;
  size_t begin = 0;
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const std::string_view rest = text.substr(i);
    depth += static_cast<int>(rest[0] == '(') - static_cast<int>(rest[0] == ')');
    const bool comma = rest[0] == ',' || rest[0] == ';' || rest[0] == '&';
    if (depth <= 0 && i >= begin && (comma || rest.starts_with(" and "))) {
      names.push_back(trim(text.substr(begin, i - begin)));
      begin = i + (comma ? 1 : 4);
    }
  }
  names.push_back(trim(text.substr(begin)));
  return names;
}

class Resolver {
public:
  Resolver(std::vector<Task>& tasks, const std::vector<TaskGroup>& groups)
      : m_tasks(tasks), m_directory(tasks, groups) {}

  void add(const Reference& reference) {
    const std::string_view text = trim(reference.text);
    if (link(reference, text) || means_nothing(text)) {
      return;
    }
    bool any_linked = false;
    for (std::string_view name : listed_names(text)) {
      if (is_among(fold(name.substr(0, name.find(' '))), "tasks stories") && !m_directory.find(name)) {
        name = trim(name.substr(std::min(name.find(' '), name.size())));
      }
      if (link_loosely(reference, name)) {
        any_linked = true;
        continue;
      }
      const bool is_prose = reference.unknown == Reference::Unknown::none
                            || (reference.unknown == Reference::Unknown::unless_remarks && any_linked);
      if (!name.empty() && (!is_prose || label_of(name).kind != Label::Kind::none)) {
        depend(reference, name);
      }
    }
  }

private:
  // "US-001 (for its schema)"
  bool link_loosely(const Reference& reference, std::string_view name) {
    const std::string_view unremarked = trim(name.substr(0, name.find('(')));
    return link(reference, name) || link(reference, unremarked) || link_range(reference, unremarked)
           || link(reference, label_of(name).text);
  }

  bool link(const Reference& reference, std::string_view name) {
    const auto entry = m_directory.find(name);
    if (entry && entry->shared) {
      throw Error("the dependency " + quote(name) + " fits more than one task; give them ids, and name one of those",
                  m_tasks[reference.first].line);
    }
    if (entry) {
      depend_on_range(reference, entry->first, entry->end);
    }
    return entry.has_value();
  }

  // "T001-T004", "2 to 5"
  bool link_range(const Reference& reference, std::string_view name) {
    for (const std::string_view joint : {" to ", " through ", "..", "–", " - ", "-"}) {
      const size_t at = name.find(joint, name.find_first_of(k_digits));
      if (at == std::string_view::npos) {
        continue;
      }
      const auto from = m_directory.find(trim(name.substr(0, at)));
      const auto to = m_directory.find(trim(name.substr(at + joint.size())));
      if (from && to && !from->shared && !to->shared && from->first < to->first) {
        depend_on_range(reference, from->first, to->end);
        return true;
      }
    }
    return false;
  }

  void depend_on_range(const Reference& reference, size_t first, size_t end) {
    for (size_t i = first; i < end; ++i) {
      depend(reference, m_tasks[i].id);
    }
  }

  void depend(const Reference& reference, std::string_view id) {
    m_count += (reference.end - reference.first) * (1 + id.size() / 64);
    if (m_count > k_max_dependencies) {
      throw Error("the tasks have more than " + std::to_string(k_max_dependencies)
                      + " dependencies, which is the limit; order them with `parallel_group` instead",
                  m_tasks[reference.first].line);
    }
    for (size_t i = reference.first; i < reference.end; ++i) {
      m_tasks[i].depends_on.emplace_back(id);
    }
  }

  std::vector<Task>& m_tasks;
  Directory m_directory;
  size_t m_count = 0;
};

}  // namespace

void resolve(std::vector<Task>& tasks, const std::vector<TaskGroup>& groups, const std::vector<Reference>& references) {
  if (references.empty()) {
    return;
  }
  Resolver resolver(tasks, groups);
  for (const Reference& reference : references) {
    if (reference.first < reference.end) {
      resolver.add(reference);
    }
  }
  for (Task& task : tasks) {
    if (task.depends_on.size() > 1) {
      std::unordered_set<std::string> seen;
      std::erase_if(task.depends_on, [&](const std::string& id) { return !seen.insert(id).second; });
    }
  }
}

}  // namespace ralph::sources
