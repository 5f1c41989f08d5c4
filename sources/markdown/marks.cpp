#include "marks.hpp"

#include "source_common/text.hpp"

namespace ralph::sources {
namespace {

constexpr size_t k_max_box_bytes = 12;
constexpr size_t k_max_key_bytes = 40;

std::optional<TaskState> box_state(std::string_view mark) {
  if (mark.empty() || mark == "!" || mark == "?") {
    return TaskState::open;
  }
  if (is_among(mark, "x X ✓ ✔ ✔️ ✅")) {
    return TaskState::done;
  }
  return is_among(mark, "- ~ / >") ? std::optional(TaskState::started) : std::nullopt;
}

// Struck words that other words replace are a correction; those that only a remark follows are a cancellation.
std::string_view struck_part(std::string_view title) {
  const size_t close = title.starts_with("~~") ? title.rfind("~~") : 0;
  if (close < 3 || trim(title.substr(2, close - 2)).empty()) {
    return {};
  }
  const std::string_view rest = trim_start(title.substr(close + 2));
  const bool remark = rest.empty() || rest.find_first_of("(-:") == 0 || rest.starts_with("—") || rest.starts_with("–");
  return remark ? title.substr(0, close + 2) : std::string_view();
}

std::string_view without_emphasis(std::string_view text) {
  return trim(skip(text.substr(0, text.find_last_not_of("*_") + 1), "*_"));
}

}  // namespace

std::optional<TaskState> Marks::exemption() const {
  if (!struck.empty()) {
    return TaskState::cancelled;
  }
  return star.empty() ? std::nullopt : std::optional(TaskState::optional);
}

TaskState Marks::state() const {
  return box_state == TaskState::done || !badge.empty() ? TaskState::done : exemption().value_or(box_state);
}

std::string Marks::plain_title() const {
  if (struck.empty()) {
    return std::string(title);
  }
  return std::string(trim(std::string(struck.substr(2, struck.size() - 4)).append(title.substr(struck.size()))));
}

Marks marks_of(std::string_view text) {
  Marks marks{.title = text};
  const size_t close = text.starts_with('[') ? text.substr(0, k_max_box_bytes).find(']') : std::string_view::npos;
  if (close != std::string_view::npos) {
    const std::string_view box = text.substr(1, close - 1);
    const std::string_view rest = text.substr(close + 1);
    const bool is_link = rest.starts_with('(') || rest.starts_with(':');
    if (const auto state = box_state(trim(box)); state && !is_link) {
      const size_t star = rest.starts_with("\\*") ? 2 : static_cast<size_t>(rest.starts_with('*'));
      marks.box = box;
      marks.box_state = *state;
      marks.star = rest.substr(0, rest.size() > star && is_blank(rest[star]) ? star : 0);
      marks.title = trim(rest.substr(marks.star.size()));
    }
  }
  marks.struck = struck_part(marks.title);
  return marks;
}

Marks heading_marks(std::string_view text) {
  Marks marks = marks_of(text);
  const std::string_view title = marks.title;
  const size_t last_space = title.rfind(' ');
  if (last_space == std::string_view::npos) {
    return marks;
  }
  const std::string_view first = title.substr(0, title.find(' '));
  const std::string_view last = title.substr(last_space + 1);
  const auto is_badge = [](std::string_view word) {
    const bool bracketed = word.find_first_of("[(") == 0 && word.find_last_of(")]") == word.size() - 1;
    return is_among(word, "✅ ✓ ✔ ✔️") || (bracketed && is_among(fold(word), "done complete completed"));
  };
  const size_t tick = title.rfind(" ✅");
  if (is_badge(first)) {
    marks.title = trim_start(title.substr(first.size()));
    marks.badge = title.substr(0, title.size() - marks.title.size());
  } else if (tick != std::string_view::npos && state_named(title.substr(tick + 1)) == TaskState::done) {
    marks.title = trim_end(title.substr(0, tick));
    marks.badge = title.substr(marks.title.size());
  } else if (is_badge(last)) {
    marks.title = trim_end(title.substr(0, last_space));
    marks.badge = title.substr(marks.title.size());
  }
  marks.struck = struck_part(marks.title);
  return marks;
}

FieldLine field_of(std::string_view text) {
  const size_t colon = text.substr(0, k_max_key_bytes).find(':');
  if (colon == std::string_view::npos) {
    const bool is_label = text.size() < k_max_key_bytes && text.starts_with("**") && text.ends_with("**");
    return is_label ? FieldLine{field_named(text), without_emphasis(text), text.substr(text.size())} : FieldLine{};
  }
  const std::string_view key = text.substr(0, colon);
  if (key.find('`') != std::string_view::npos) {
    return {};
  }
  // Emphasis that opens before the key closes before the colon, after it, or at the end of the line.
  std::string_view value = text.substr(colon + 1);
  const std::string_view emphasis = key.substr(0, key.size() - skip(key, "*_").size());
  if (value.starts_with(emphasis)) {
    value.remove_prefix(key.ends_with(emphasis) ? 0 : emphasis.size());
  } else if (!key.ends_with(emphasis) && value.ends_with(emphasis)) {
    value.remove_suffix(emphasis.size());
  }
  return {field_named(key), without_emphasis(key), trim(value)};
}

}  // namespace ralph::sources
