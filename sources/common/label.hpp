#pragma once

#include <string_view>

namespace ralph::sources {

// The number or code that a title starts with.
struct Label {
  enum class Kind { none, number, code, step, story, task };

  Kind kind = Kind::none;
  std::string_view text{};  // "2.1", "US-001", "Step 2", "Task 3"
  std::string_view word{};  // What comes before its number.
  std::string_view rest{};  // The title after it.
};

Label label_of(std::string_view title);

}  // namespace ralph::sources
