#include "reading.hpp"

#include "prose.hpp"
#include "story.hpp"

namespace ralph::github {
namespace {

constexpr double k_rough_priority = -1;

std::string task_title(const Issue& issue) {
  constexpr std::string_view prefix = "[story]:";
  const std::string_view title = issue.title;
  const std::string line = one_line(title.substr(lower_case(title).starts_with(prefix) ? prefix.size() : 0));
  return line.empty() ? "Issue " + std::to_string(issue.number) : line;
}

// Adds people's comments to the details, and returns the last of the runners' own.
std::optional<Comment> take_comments(const Repository& repository, Trust& trust, Reading& reading) {
  std::optional<Comment> record;
  for (const Comment& comment : read_comments(repository, reading.issue.number)) {
    if (trust.is_record(repository, comment)) {
      record = comment;
    } else if (trust.trusts(repository, comment.author)) {
      append(reading.task.details, "\n\n", "### Comment by " + comment.author + "\n\n" + restored(trim(comment.body)));
    }
  }
  return record;
}

std::string fingerprint_of(const Reading& reading) {
  std::string all = reading.issue.title + '\0' + reading.issue.body + '\0' + reading.task.details;
  for (const std::string& label : reading.issue.labels) {
    if (!same_name(label, k_started_label)) {
      all += '\0' + label;
    }
  }
  return digest(all);
}

}  // namespace

bool is_selected(const Config& config, const Issue& issue) {
  return (!config.stories_only || issue.has(k_story_label) || issue.has(k_rough_label))
         && (config.label.empty() || issue.has(config.label));
}

TaskState closed_state(const Issue& issue) { return issue.is_unwanted ? TaskState::cancelled : TaskState::done; }

Reading interpret(const Repository& repository, const Config& config, Trust& trust, const Issue& issue) {
  Reading reading{.issue = issue, .task = {.id = task_id(issue.number)}};
  reading.objection = trust.objection(repository, issue);
  if (!reading.objection.empty()) {
    return reading;
  }
  // Whoever approved an outsider's text saw it rendered.
  const std::string body = restored(issue.body);
  Story story = parse_story(trust.trusts(repository, issue.author) ? body : without_html_comments(body));
  Task& task = reading.task;
  task.title = task_title(issue);
  task.state = issue.has(k_started_label) ? TaskState::started : TaskState::open;
  task.details = std::move(story.details);
  task.criteria = std::move(story.criteria);
  task.is_rough = config.stories_only && issue.has(k_rough_label);
  task.priority = task.is_rough ? k_rough_priority : story.priority;
  reading.named_blockers = std::move(story.blockers);

  const std::optional<Comment> record =
      issue.comment_count > 0 ? take_comments(repository, trust, reading) : std::nullopt;
  reading.fingerprint = fingerprint_of(reading);
  const Mark mark = record ? record->mark.value_or(Mark{}) : Mark{};
  if (mark == Mark{"failed", reading.fingerprint}) {
    task.state = TaskState::optional;
  } else if (record && mark.kind == "proposed") {
    reading.pull_request = leading_number(mark.key);
    reading.proposed_at = record->created_at;
  }
  return reading;
}

}  // namespace ralph::github
