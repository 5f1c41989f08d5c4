// The project board on which people follow the issues.
#pragma once

#include "issue.hpp"

namespace ralph::github {

// A board is for show, so nothing that goes wrong with it stops the work. For one thread at a time.
class Board {
public:
  enum class Column { waiting, in_progress, in_review, done };

  Board(const Repository& repository, const std::string& title);

  // Adds the issue if it is not on the board. Does nothing if there is no board, or no such column.
  void move(const Issue& issue, Column column);

  // What was found, in a sentence.
  std::string describe();

private:
  struct Layout {
    std::string project_id;
    std::string field_id;
    std::map<Column, std::string> option_ids;
  };

  void look_up();

  Repository m_repository;
  std::string m_title;
  bool m_is_named;  // By the user, who should hear if it is missing.
  bool m_looked = false;
  bool m_warned = false;
  std::optional<Layout> m_layout;
  std::string m_absence;
};

}  // namespace ralph::github
