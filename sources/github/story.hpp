// The story form, as it reads in an issue's body.
#pragma once

#include "issue.hpp"

namespace ralph::github {

constexpr std::string_view k_story_layout = R"(### Priority

One of: 1 - Critical, 2 - High, 3 - Medium, 4 - Low, 5 - Nice to have

### As a...

Who wants the change.

### I want...

What they want, small enough for one sitting.

### So that...

Why they want it.

### Acceptance Criteria

- One on each line, each of them something that can be checked.

### Additional Context (Optional)

The files concerned, and anything that you had to assume.
)";

struct Story {
  std::string details{};  // All but the priority, the criteria and fields that were left empty.
  Strings criteria{};
  std::optional<double> priority{};
  std::vector<Number> blockers{};  // From lines such as "Blocked by #3, #4".
};

// Any text will do: what does not follow the form is details.
Story parse_story(std::string_view body);

// The body of a refined issue: the story in an agent's message, and then the original. Throws if there is no story.
std::string refined_body(std::string_view message, std::string_view original);
bool is_refined(std::string_view body);

}  // namespace ralph::github
