#include "tree_source.hpp"

#include <algorithm>
#include <map>

#include "ids.hpp"
#include "names.hpp"
#include "text.hpp"
#include "tree_state.hpp"

namespace ralph::sources {
namespace {

constexpr size_t k_group_name_bytes = 200;

std::string_view scalar_text(const Node* node) {
  return node != nullptr && node->is_scalar() ? trim(node->text) : std::string_view();
}

// A single value stands for a list of one.
std::vector<const Node*> items_of(const Node& value) {
  if (value.kind == Node::Kind::null) {
    return {};
  }
  return value.is_list() ? value.children : std::vector{&value};
}

const Node* member_among(const Node& map, std::string_view keys) {
  const auto found = std::find_if(map.children.begin(), map.children.end(), [&](const Node* member) {
    return member->is_scalar() && is_among(fold(member->key), keys);
  });
  return found == map.children.end() ? nullptr : *found;
}

// `title`, `name`, a rarer key, or the description.
const Node* title_member(const Node& entry) {
  const auto rank = [](const Node* member) {
    if ((member->field != Field::title && member->field != Field::description) || scalar_text(member).empty()) {
      return 4;
    }
    const std::string key = fold(member->key);
    if (key == "title" || key == "name") {
      return key == "title" ? 0 : 1;
    }
    return member->field == Field::title ? 2 : 3;
  };
  const auto best = std::min_element(entry.children.begin(), entry.children.end(),
                                     [&](const Node* left, const Node* right) { return rank(left) < rank(right); });
  return best == entry.children.end() || rank(*best) == 4 ? nullptr : *best;
}

std::string own_id(const Node& entry) {
  const std::string_view id = scalar_text(entry.find(Field::id));
  return one_line(id.empty() ? entry.key : id);
}

// Sorts checks into those that a shell can run and those that only an agent can read.
void read_checks(const Node& value, Strings& commands, Strings& prose) {
  constexpr std::string_view k_command_keys = "command cmd run";
  if (const Node* command = value.is_map() ? member_among(value, k_command_keys) : nullptr) {
    const std::string_view text = scalar_text(command);
    if (!text.empty()) {
      commands.emplace_back(as_command(text).empty() ? text : as_command(text));
    }
    if (value.children.size() > 1) {
      prose.push_back(outline(value));
    }
  } else if (value.is_collection()) {
    for (const Node* child : value.children) {
      // In a map of named checks, `lint: true` switches one on; it is not the command `true`.
      const bool is_switch = value.is_map() && state_named(scalar_text(child));
      is_switch ? prose.push_back(outline_with_key(*child)) : read_checks(*child, commands, prose);
    }
  } else if (const std::string_view text = scalar_text(&value); !as_command(text).empty()) {
    commands.emplace_back(as_command(text));
  } else if (!means_nothing(text)) {
    prose.emplace_back(text);
  }
}

void read_paths(const Node& value, Strings& paths) {
  if (const Node* path = value.is_map() ? member_among(value, "path file") : nullptr) {
    read_paths(*path, paths);
    return;
  }
  for (const Node* child : value.children) {
    read_paths(*child, paths);
  }
  for (const std::string_view path : split(scalar_text(&value), ",\n")) {
    paths.emplace_back(path);
  }
}

void read_criteria(const Node& value, Strings& criteria) {
  if (value.is_scalar()) {
    for (const std::string_view line : split(value.text, "\n")) {
      criteria.emplace_back(line.starts_with("- ") ? line.substr(2) : line);
    }
    return;
  }
  for (const Node* item : value.children) {
    if (std::string text = value.is_map() ? outline_with_key(*item) : outline(*item); !text.empty()) {
      criteria.push_back(std::move(text));
    }
  }
}

class TreeReader {
public:
  explicit TreeReader(const Tree& tree) : m_tree(tree), m_layout(find_layout(tree)), m_states(tree, m_layout) {
    m_backlog.tasks.reserve(m_layout.tasks.size());
    for (const Entry& entry : m_layout.tasks) {
      m_backlog.tasks.push_back(identify(entry));
    }
    assign_ids(m_backlog.tasks);
  }

  Backlog list() && {
    for (size_t i = 0; i + 1 < m_layout.path.size(); ++i) {
      read_settings(*m_layout.path[i], *m_layout.path[i + 1]);
    }
    std::for_each(m_layout.groups.begin(), m_layout.groups.end(), [&](const GroupEntry& group) { read_group(group); });
    for (size_t i = 0; i < m_layout.tasks.size(); ++i) {
      read_task(i);
    }
    number_phases();
    resolve(m_backlog.tasks, m_groups, m_references);
    m_backlog.shape = shape();
    return std::move(m_backlog);
  }

  std::string record(const StateChange& change) const {
    return m_states.write(m_layout.tasks[index_of(m_backlog.tasks, change.id)], change);
  }

private:
  Task identify(const Entry& entry) const {
    const Node& node = *entry.node;
    refuse_repeated_keys(node);
    Task task{.id = own_id(node), .line = m_tree.document().line_number(node.key_begin)};
    const Node* title = title_member(node);
    const std::string_view text = title != nullptr ? scalar_text(title) : task.id;
    const bool is_description = title != nullptr && title->field == Field::description;
    task.title = one_line(is_description ? text.substr(0, text.find('\n')) : text);
    if (task.title.empty()) {
      throw Error("this task has no title; give it a `title`", task.line);
    }
    return task;
  }

  // Most often a dash or a brace is missing, and one task would hide another.
  void refuse_repeated_keys(const Node& entry) const {
    Strings keys;
    for (const Node* member : entry.children) {
      if (member->field == Field::other || !entry.encloses(*member)) {
        continue;
      }
      std::string key = fold(member->key);
      if (std::find(keys.begin(), keys.end(), key) != keys.end()) {
        throw m_tree.document().error(
            member->key_begin, "this task has " + quote(member->key) + " twice; remove one, or start a new task here");
      }
      keys.push_back(std::move(key));
    }
  }

  void read_settings(const Node& map, const Node& inner) {
    for (const Node* member : map.children) {
      if (member->field == Field::branch && member->is_scalar()) {
        m_backlog.branch = scalar_text(member);
      } else if (member->field == Field::gates) {
        Strings prose;
        read_checks(*member, m_backlog.checks, prose);
        append(m_backlog.context, "\n\n", prose.empty() ? "" : outline_with_key(*member));
      } else if (member != &inner && !is_bookkeeping(*member)) {
        append(m_backlog.context, "\n\n", outline_with_key(*member));
      }
    }
  }

  // What a group says goes into the context once, rather than into each of its tasks.
  void read_group(const GroupEntry& group) {
    const Node* title = title_member(*group.node);
    const std::string id = own_id(*group.node);
    const std::string_view phase = scalar_text(group.node->find(Field::phase));
    m_groups.push_back({id.empty() ? one_line(phase) : id, one_line(scalar_text(title)), group.first, group.end});
    std::string text;
    for (const Node* member : group.node->children) {
      const bool inherited = member->field == Field::priority || member->field == Field::group;
      if (member->field == Field::dependencies || member->field == Field::blockers) {
        refer(*member, group.first, group.end);
      } else if (Task shared; inherited && set_field(shared, member->field, scalar_text(member))) {
        for (Task& task : std::span(m_backlog.tasks).subspan(group.first, group.end - group.first)) {
          task.priority = shared.priority ? shared.priority : task.priority;
          task.group = shared.group ? shared.group : task.group;
        }
      } else if (member != group.list && member != title && member->field != Field::id && !is_bookkeeping(*member)) {
        append(text, "\n", outline_with_key(*member));
      }
    }
    append(m_backlog.context, "\n\n", text.empty() ? text : group_name(m_groups.back()) + "\n" + text);
  }

  static std::string group_name(const TaskGroup& group) {
    std::string name(clip(group.id, k_group_name_bytes));
    append(name, " ", clip(group.title, k_group_name_bytes));
    return name;
  }

  void read_task(size_t index) {
    const Entry& entry = m_layout.tasks[index];
    Task& task = m_backlog.tasks[index];
    task.state = m_states.read(entry);
    const Node* title = title_member(*entry.node);
    std::string rest;
    for (const Node* member : entry.node->children) {
      const bool is_title = member == title && (member->field == Field::title || scalar_text(member) == task.title);
      if (is_title || is_bookkeeping(*member) || (member->field == Field::id && scalar_text(member) == task.id)) {
        continue;
      }
      if (member->field == Field::description && member->is_scalar()) {
        append(task.details, "\n\n", scalar_text(member));
      } else if (!read_member(*member, index)) {
        append(rest, "\n", outline_with_key(*member));
      }
    }
    if (const std::string group = entry.parent ? group_name(m_groups[*entry.parent]) : ""; !group.empty()) {
      append(rest, "\n", "Part of: " + group);
    }
    append(task.details, "\n\n", rest);
  }

  // False if the agent should also see the member as it is written.
  bool read_member(const Node& member, size_t index) {
    Task& task = m_backlog.tasks[index];
    switch (member.field) {
    case Field::criteria:
      read_criteria(member, task.criteria);
      return true;
    case Field::verify:
    case Field::gates:
      read_checks(member, task.verify, task.criteria);
      return true;
    case Field::files:
      read_paths(member, task.files);
      return false;
    case Field::dependencies:
    case Field::blockers:
      return refer(member, index, index + 1);
    case Field::group:
      if (member.kind != Node::Kind::null && !set_field(task, member.field, scalar_text(&member))) {
        throw m_tree.document().error(member.span.begin,
                                      quote(member.key) + " must be a number: the lowest goes first");
      }
      return true;
    default:
      return member.is_scalar() && set_field(task, member.field, member.text);
    }
  }

  // False if some item is more than a name.
  bool refer(const Node& member, size_t first, size_t end) {
    bool only_names = true;
    for (const Node* item : items_of(member)) {
      const Node* name = item->is_map() ? member_among(*item, "id taskid storyid task title") : item;
      m_references.push_back({first, end, std::string(scalar_text(name))});
      only_names = only_names && !item->is_collection();
    }
    return only_names;
  }

  // Phases that hold tasks go in file order. Those that tasks name go by number, or else as they first appear.
  void number_phases() {
    uint32_t count = 0;
    for (const GroupEntry& group : m_layout.groups) {
      count += group.is_phase ? 1 : 0;
      for (size_t i = group.first; group.is_phase && i < group.end; ++i) {
        m_backlog.tasks[i].phase = count;
      }
    }
    std::unordered_map<std::string_view, size_t> first_seen;
    std::map<std::pair<bool, double>, std::vector<Task*>> phases;
    for (size_t i = 0; i < m_layout.tasks.size() && count == 0; ++i) {
      if (const std::string_view name = scalar_text(m_layout.tasks[i].node->find(Field::phase)); !name.empty()) {
        std::string_view digits = name.substr(std::min(name.find_first_of(k_digits), name.size()));
        const std::optional<double> number = take_number(digits);
        const auto position = static_cast<double>(first_seen.emplace(name, i).first->second);
        phases[{!number, number.value_or(position)}].push_back(&m_backlog.tasks[i]);
      }
    }
    for (const auto& [order, tasks] : phases) {
      ++count;
      std::for_each(tasks.begin(), tasks.end(), [&](Task* task) { task->phase = count; });
    }
  }

  std::string shape() const {
    std::string keys;
    for (const Node* node : m_layout.path) {
      append(keys, ".", clip(node->key, k_group_name_bytes));
    }
    const std::string list = keys.empty() ? "a list" : "`" + keys + "`";
    return (m_layout.groups.empty() ? "tasks in " : "groups of tasks in ") + list;
  }

  const Tree& m_tree;
  Layout m_layout;
  TreeStates m_states;
  Backlog m_backlog;
  std::vector<TaskGroup> m_groups;
  std::vector<Reference> m_references;
};

}  // namespace

Tree TreeSource::read(const Document& document) const {
  if (const std::string_view text = trim_start(document.bytes().substr(document.start())); text.starts_with("```")) {
    throw document.error(document.span_of(text).begin,
                         "the file is wrapped in a Markdown fence; remove both ``` lines");
  }
  return parse(document);
}

Backlog TreeSource::list(std::string_view bytes) {
  const Document document(bytes);
  const Tree tree = read(document);
  return TreeReader(tree).list();
}

std::string TreeSource::record(std::string_view bytes, const StateChange& change) {
  const Document document(bytes);
  const Tree tree = read(document);
  return TreeReader(tree).record(change);
}

}  // namespace ralph::sources
