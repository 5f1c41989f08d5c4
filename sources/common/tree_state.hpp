// Reads and writes the state of the tasks in a tree, in the file's own keys and words.
#pragma once

#include "tree_layout.hpp"

namespace ralph::sources {

// Whether a member records progress, and so is no part of what the task asks for.
bool is_bookkeeping(const Node& member);

class TreeStates {
public:
  TreeStates(const Tree& tree, const Layout& layout);

  // Throws if the task's words say nothing.
  TaskState read(const Entry& task) const;

  // Returns the new document.
  std::string write(const Entry& task, const StateChange& change) const;

private:
  class Writer;

  std::optional<TaskState> own_state(const Node& entry) const;
  std::pair<size_t, int> authority(const Node& member) const;

  const Tree& m_tree;
  const Layout& m_layout;
  std::unordered_map<std::string, size_t> m_carriers;    // How many tasks have each state key.
  std::vector<std::optional<TaskState>> m_group_states;  // What each group hands down.
};

}  // namespace ralph::sources
