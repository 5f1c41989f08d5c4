// What a single line of Markdown says. The views are into the text passed in.
#pragma once

#include <ralph/source.hpp>

#include "source_common/vocabulary.hpp"

namespace ralph::sources {

// The signs of state around a title: `[x]* ~~title~~ remark ✅`.
struct Marks {
  std::optional<std::string_view> box{};  // What is between the brackets.
  TaskState box_state = TaskState::open;
  std::string_view star{};  // Where empty, it is where a star would go.
  std::string_view title{};
  std::string_view struck{};        // The part of the title with `~~` at both ends.
  std::string_view badge_before{};  // On a heading alone, with their spacing.
  std::string_view badge_after{};

  // Cancelled or optional, whatever the box says.
  std::optional<TaskState> exemption() const;
  TaskState state() const;
  std::string plain_title() const;
};

Marks marks_of(std::string_view text);
Marks heading_marks(std::string_view text);

// A heading may end in hashes, as it starts.
std::string_view without_closing_marks(std::string_view heading);

// `Key: value`, with or without emphasis.
struct FieldLine {
  Field field = Field::other;
  std::string_view key{};
  std::string_view value{};
};

FieldLine field_of(std::string_view text);

// One line may hold several: `**Priority:** High | **Size:** M`.
std::vector<FieldLine> fields_of(std::string_view text);

}  // namespace ralph::sources
