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

bool is_tick(std::string_view word) { return is_among(word, "✅ ✓ ✔ ✔️"); }

bool is_done_word(std::string_view word) { return is_among(fold(word), "done complete completed"); }

bool is_badge(std::string_view word) {
  const bool bracketed = word.find_first_of("[(") == 0 && word.find_last_of(")]") == word.size() - 1;
  return is_tick(word) || (bracketed && is_done_word(word));
}

// "✅", "(done)" or "✅ Complete", unless it is all there is.
size_t trailing_badge_length(std::string_view title) {
  const size_t last = title.rfind(' ');
  if (last == std::string_view::npos) {
    return 0;
  }
  if (is_badge(title.substr(last + 1))) {
    return title.size() - last;
  }
  const size_t previous = title.substr(0, last).rfind(' ');
  const bool worded = previous != std::string_view::npos && is_tick(title.substr(previous + 1, last - previous - 1))
                      && is_done_word(title.substr(last));
  return worded ? title.size() - previous : 0;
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
  return box_state == TaskState::done ? TaskState::done : exemption().value_or(box_state);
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

std::string_view without_closing_marks(std::string_view heading) {
  const std::string_view rest = heading.substr(0, heading.find_last_not_of("# \t") + 1);
  const size_t blank = heading.find_first_of(" \t", rest.size());
  return heading.substr(0, blank);
}

Marks heading_marks(std::string_view text) {
  Marks marks = marks_of(text);
  const std::string_view whole = marks.title;
  std::string_view& title = marks.title;
  while (title.find(' ') != std::string_view::npos && is_badge(title.substr(0, title.find(' ')))) {
    title = trim_start(title.substr(title.find(' ')));
  }
  for (size_t length = 0; (length = trailing_badge_length(title)) > 0;) {
    title = without_closing_marks(trim_end(title.substr(0, title.size() - length)));
  }
  const auto begin = static_cast<size_t>(title.data() - whole.data());
  marks.badge_before = whole.substr(0, begin);
  marks.badge_after = whole.substr(begin + title.size());
  marks.struck = struck_part(title);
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
  value.remove_suffix(value.ends_with("<br>") ? 4 : 0);
  return {field_named(key), without_emphasis(key), trim(value)};
}

std::vector<FieldLine> fields_of(std::string_view text) {
  std::vector<FieldLine> fields;
  size_t begin = 0;
  for (size_t at = 0; text.starts_with("**") && (at = text.find(" **", at + 1)) != std::string_view::npos;) {
    for (const std::string_view separator : {" |", " ·"}) {
      if (const std::string_view field = text.substr(begin, at - std::min(at, begin)); field.ends_with(separator)) {
        fields.push_back(field_of(field.substr(0, field.size() - separator.size())));
        begin = at + 1;
      }
    }
  }
  fields.push_back(field_of(text.substr(begin)));
  return fields;
}

}  // namespace ralph::sources
