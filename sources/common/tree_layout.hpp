// Finds the tasks in a tree.
#pragma once

#include "tree.hpp"

namespace ralph::sources {

// The map that describes a task or a group of tasks.
struct Entry {
  const Node* node = nullptr;
  std::optional<size_t> parent{};  // Among the groups.
};

struct GroupEntry : Entry {
  const Node* list = nullptr;  // The member that holds its tasks.
  bool is_phase = false;
  size_t first = 0;  // Its tasks, at any depth.
  size_t end = 0;
};

struct Layout {
  std::vector<const Node*> path;  // From the root to the outermost list.
  std::vector<Entry> tasks;
  std::vector<GroupEntry> groups;  // Each comes before those inside it.
};

// Throws if there is no list of tasks, or no telling which list is meant.
Layout find_layout(const Tree& tree);

}  // namespace ralph::sources
