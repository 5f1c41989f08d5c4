// What the keys and values of a task mean, in every format. Letter case and punctuation never matter.
#pragma once

#include <ralph/source.hpp>

namespace ralph::sources {

enum class Field {
  other,
  id,
  title,
  description,
  criteria,
  dependencies,  // May also name things that are not tasks.
  blockers,      // Names only tasks.
  priority,
  group,
  phase,
  size,
  verify,
  files,
  engine,
  model,
  status,
  done_flag,
  cancelled_flag,
  optional_flag,
  started_at,
  finished_at,
  stale_count,
  branch,
  gates,
};

// "**High (blocks the release)" gives "High ".
std::string_view before_remark(std::string_view value);

Field field_named(std::string_view key);

// Sets the priority, group, size, engine or model. False if it is another field or the value means nothing.
bool set_field(Task& task, Field field, std::string_view value);

// Reads a word such as "true", "todo" or "Done (on Monday)".
std::optional<TaskState> state_named(std::string_view word);

// Whether a word says its state and no more, so that it suits any task: "pending" does and "blocked" does not.
bool is_plain_state_word(std::string_view word);

// The word for a state that goes with the one it replaces: "Yes" for "No", "complete" for "incomplete".
std::string state_word(TaskState state, std::string_view replaced, Field field);

// The error for a state that cannot be read.
std::string unknown_state(std::string_view key, std::string_view word);

// Whether a value stands for an empty list: "none", "n/a", "-".
bool means_nothing(std::string_view value);

// The shell command that a text is, without any backticks around it. Empty if it is prose.
std::string_view as_command(std::string_view text);

}  // namespace ralph::sources
