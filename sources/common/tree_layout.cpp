#include "tree_layout.hpp"

#include <algorithm>

#include "text.hpp"

namespace ralph::sources {
namespace {

// In order of preference.
enum class ListKind { tasks, items, containers, phases, unnamed };

ListKind list_kind(const Node& list) {
  const std::string key = fold(list.key);
  if (is_among(key, "userstories stories tasks")) {
    return ListKind::tasks;
  }
  if (is_among(key, "features requirements items workitems backlog todos todo issues tickets")) {
    return ListKind::items;
  }
  if (is_among(key, "epics groups sections categories")) {
    return ListKind::containers;
  }
  return is_among(key, "phases stages milestones sprints") ? ListKind::phases : ListKind::unnamed;
}

template <class Test>
bool any_child(const Node& node, Test test) {
  return std::any_of(node.children.begin(), node.children.end(), [&](const Node* child) { return test(*child); });
}

bool has_done_flag(const Node& entry) {
  const Node* flag = entry.find(Field::done_flag);
  return flag != nullptr && !flag->is_collection();
}

bool has_state(const Node& entry) { return has_done_flag(entry) || entry.find(Field::status) != nullptr; }

bool is_described(const Node& entry) {
  return any_child(entry, [](const Node& member) {
    const Field field = member.field;
    return member.is_scalar() && (field == Field::title || field == Field::description || field == Field::id);
  });
}

// A list of maps, or a map from ids to maps.
bool holds_entries(const Node& node) {
  if (node.is_list()) {
    return any_child(node, [](const Node& entry) { return entry.is_map(); });
  }
  return !node.children.empty() && !any_child(node, [](const Node& entry) {
    return !entry.is_map() || !(is_described(entry) || has_state(entry) || any_child(entry, [](const Node& member) {
                                  return member.is_list() && list_kind(member) == ListKind::tasks;
                                }));
  });
}

// Under a key of another name, only entries that say whether they are done are taken for tasks.
bool is_task_list(const Node& member) {
  if (list_kind(member) != ListKind::unnamed) {
    return holds_entries(member);
  }
  return member.is_list()
         && any_child(member, [](const Node& entry) { return has_done_flag(entry) && is_described(entry); });
}

const Node* inner_list(const Node& entry, ListKind outer) {
  const Node* best = nullptr;
  for (const Node* member : entry.children) {
    if (!member->is_collection()) {
      continue;
    }
    const ListKind kind = list_kind(*member);
    const bool fits = kind == ListKind::tasks || (outer >= ListKind::containers && kind != ListKind::unnamed);
    if (fits && holds_entries(*member) && (best == nullptr || kind < list_kind(*best))) {
      best = member;
    }
  }
  return best;
}

class LayoutFinder {
public:
  explicit LayoutFinder(const Tree& tree) : m_document(tree.document()), m_root(tree.root()) {}

  Layout find() {
    if (m_root == nullptr || m_root->kind == Node::Kind::null) {
      throw Error("the file is empty; put a list of tasks under the key `tasks`");
    }
    const Node& list = m_root->is_list() ? *m_root : choose_list();
    for (const Node* node = &list; node != nullptr; node = m_parents[node]) {
      m_layout.path.insert(m_layout.path.begin(), node);
    }
    add_entries(list, std::nullopt);
    return std::move(m_layout);
  }

private:
  // The lists nearest to the root that hold tasks.
  std::vector<const Node*> candidates() {
    std::vector<const Node*> lists;
    for (std::vector<const Node*> level{m_root}; !level.empty() && lists.empty();) {
      for (const Node* map : std::exchange(level, {})) {
        for (const Node* member : map->children) {
          if (is_task_list(*member)) {
            lists.push_back(member);
          } else if (member->is_map() && member->style != Node::Style::alias && map->encloses(*member)) {
            level.push_back(member);
          } else {
            continue;
          }
          m_parents[member] = map;
        }
      }
    }
    return lists;
  }

  const Node& choose_list() {
    std::vector<const Node*> lists = candidates();
    if (lists.empty()) {
      return list_without_entries();
    }
    const auto rank = [](const Node* list) {
      const ListKind kind = list_kind(*list);
      return std::tuple(kind != ListKind::tasks, !any_child(*list, has_state), kind);
    };
    const Node* best = lists.front();
    auto best_rank = rank(best);
    const Node* rival = nullptr;
    for (const Node* list : std::span(lists).subspan(1)) {
      if (const auto list_rank = rank(list); list_rank < best_rank) {
        std::tie(best, best_rank, rival) = std::tuple(list, list_rank, nullptr);
      } else if (list_rank == best_rank) {
        rival = list;
      }
    }
    if (rival != nullptr) {
      throw m_document.error(rival->key_begin, "both " + quote(rival->key) + " here and " + quote(best->key)
                                                   + " on line "
                                                   + std::to_string(m_document.line_number(best->key_begin))
                                                   + " hold tasks; join the lists, or move one to another file");
    }
    return *best;
  }

  // A list that is rightly named, so that its own fault can be reported.
  const Node& list_without_entries() {
    for (const Node* member : m_root->children) {
      if (member->is_list() && list_kind(*member) == ListKind::tasks) {
        m_parents[member] = m_root;
        return *member;
      }
    }
    throw Error("the file has no list of tasks; put one under the key `tasks` or `userStories`, each with a `title`");
  }

  void add_entries(const Node& list, std::optional<size_t> parent) {
    const ListKind kind = list_kind(list);
    // A story that has a state of its own is the task, and what it lists is detail.
    const bool are_tasks =
        (kind < ListKind::containers || kind == ListKind::unnamed)
        && any_child(list, [&](const Node& entry) { return has_state(entry) && inner_list(entry, kind) != nullptr; });
    for (const Node* entry : list.children) {
      if (entry->kind == Node::Kind::null) {
        continue;
      }
      if (!entry->is_map()) {
        throw m_document.error(entry->span.begin,
                               "this task has no place for its state; write it as "
                               "`{\"title\": \"...\"}` in JSON or `- title: ...` in YAML");
      }
      if (const Node* inner = are_tasks ? nullptr : inner_list(*entry, kind)) {
        const size_t group = m_layout.groups.size();
        const bool is_phase = kind == ListKind::phases || entry->find(Field::phase) != nullptr;
        m_layout.groups.push_back({{entry, parent}, inner, is_phase, m_layout.tasks.size()});
        add_entries(*inner, group);
        m_layout.groups[group].end = m_layout.tasks.size();
      } else if (!is_empty_group(*entry, kind)) {
        m_layout.tasks.push_back({entry, parent});
      }
    }
  }

  static bool is_empty_group(const Node& entry, ListKind kind) {
    return (kind == ListKind::containers || kind == ListKind::phases) && any_child(entry, [](const Node& member) {
             return !member.is_scalar() && member.children.empty() && list_kind(member) == ListKind::tasks;
           });
  }

  const Document& m_document;
  const Node* m_root;
  std::unordered_map<const Node*, const Node*> m_parents;
  Layout m_layout;
};

}  // namespace

Layout find_layout(const Tree& tree) { return LayoutFinder(tree).find(); }

}  // namespace ralph::sources
