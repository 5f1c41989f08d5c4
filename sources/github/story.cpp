#include "story.hpp"

#include <algorithm>

#include "prose.hpp"

namespace ralph::github {
namespace {

constexpr std::string_view k_original_start = "<details><summary>The original request</summary>";
constexpr size_t k_longest_body = 65536;

struct Field {
  std::string_view heading{};  // Empty for what comes before the first.
  std::string name{};          // Folded.
  std::string text{};
};

bool is_fence(std::string_view line) { return trim(line).starts_with("```") || trim(line).starts_with("~~~"); }
bool is_heading(std::string_view line) { return line.starts_with('#') && skip(line, "#").starts_with(' '); }

std::vector<Field> fields_of(std::string_view body) {
  std::vector<Field> fields(1);
  bool in_code = false;
  for (const std::string_view line : lines_of(body)) {
    in_code = in_code != is_fence(line);
    if (!in_code && is_heading(line)) {
      fields.push_back({line, fold(line)});
    } else {
      fields.back().text.append(line).append("\n");
    }
  }
  return fields;
}

std::string_view without_bullet(std::string_view line) {
  const std::string_view after_number = skip(line, k_digits);
  if (after_number.size() < line.size() && (after_number.starts_with(". ") || after_number.starts_with(") "))) {
    line = after_number.substr(2);
  } else if (line.starts_with("- ") || line.starts_with("* ") || line.starts_with("+ ")) {
    line.remove_prefix(2);
  }
  line = trim(line);
  const bool has_box = line.starts_with("[ ]") || line.starts_with("[x]") || line.starts_with("[X]");
  return trim(line.substr(has_box ? 3 : 0));
}

std::optional<double> priority_in(std::string_view text) {
  const Strings names{"critical", "high", "medium", "low", "nicetohave"};
  if (const auto name = std::ranges::find(names, fold(text)); name != names.end()) {
    return static_cast<double>(name - names.begin() + 1);
  }
  text = skip(skip_decoration(text), "Pp");
  return take_number(text);
}

// Takes the references that follow the phrase, and stops at the first other word.
void add_blockers(std::string_view line, std::vector<Number>& blockers) {
  const std::string lower = lower_case(skip_decoration(without_bullet(line)));
  if (!lower.starts_with("blocked by") && !lower.starts_with("depends on")) {
    return;
  }
  const std::string_view references = std::string_view(lower).substr(std::string_view("blocked by").size());
  for (const std::string_view word : split(references, " ,:*")) {
    if (word.starts_with('#') && leading_number(word.substr(1)) != 0) {
      blockers.push_back(leading_number(word.substr(1)));
    } else if (word != "and") {
      return;
    }
  }
}

void add_field(const Field& field, Story& story) {
  const std::string_view text = trim(field.text);
  if (text == "_No response_") {
    return;
  }
  if (field.name == "priority" && priority_in(text)) {
    story.priority = priority_in(text);
  } else if (field.name == "acceptancecriteria") {
    for (const std::string_view line : split(text, "\n")) {
      if (!without_bullet(line).empty() && !is_fence(line)) {
        story.criteria.emplace_back(without_bullet(line));
      }
    }
  } else if (field.name == "storytype" && text.starts_with("- [")) {
    if (lower_case(text).starts_with("- [x]")) {
      story.criteria.emplace_back("The change has been checked in a browser");
    }
  } else {
    append(story.details, "\n\n", field.heading);
    append(story.details, "\n\n", text);
  }
}

// From the first field of the form to the end of the message, or of the code block that holds the story.
std::string story_in(std::string_view message) {
  std::string story;
  bool in_code = false;
  bool wrapped = false;
  for (const std::string_view line : lines_of(message)) {
    if (story.empty() && is_heading(line) && is_among(fold(line), "priority asa iwant sothat acceptancecriteria")) {
      wrapped = std::exchange(in_code, false);
    } else if (story.empty()) {
      in_code = in_code != is_fence(line);
      continue;
    } else if (wrapped && !in_code && is_fence(line) && skip(trim(line), "`~").empty()) {
      break;
    }
    in_code = in_code != is_fence(line);
    if (!line.starts_with("RALPH:") && !line.starts_with("<promise>")) {
      story.append(line).append("\n");
    }
  }
  return story;
}

}  // namespace

Story parse_story(std::string_view body) {
  const size_t original = std::min(body.find(k_original_start), body.size());
  Story story;
  for (const Field& field : fields_of(body.substr(0, original))) {
    add_field(field, story);
  }
  append(story.details, "\n\n", trim(body.substr(original)));
  bool in_code = false;
  for (const std::string_view line : lines_of(body)) {
    in_code = in_code != is_fence(line);
    if (!in_code) {
      add_blockers(trim(line), story.blockers);
    }
  }
  return story;
}

std::string refined_body(std::string_view message, std::string_view original) {
  const std::string story = story_in(restored(message));
  if (parse_story(story).criteria.empty()) {
    throw Error(
        "the message holds no story; it needs the form's headings, with at least one line under "
        "`### Acceptance Criteria`");
  }
  std::string body = inert(trim(story), k_longest_body);
  body.append("\n\n").append(k_original_start).append("\n\n").append(original).append("\n\n</details>\n");
  if (body.size() > k_longest_body) {
    throw Error("the story and the original text together are too long for an issue; shorten one of them");
  }
  return body;
}

bool is_refined(std::string_view body) { return body.find(k_original_start) != std::string_view::npos; }

}  // namespace ralph::github
