#include "issue.hpp"

#include <algorithm>

#include "prose.hpp"

namespace ralph::github {
namespace {

constexpr std::string_view k_mark_start = "<!-- ralph:";

std::optional<Mark> mark_in(std::string_view body) {
  if (!body.starts_with(k_mark_start)) {
    return std::nullopt;
  }
  body.remove_prefix(k_mark_start.size());
  const std::vector<std::string_view> words = split(body.substr(0, body.find("-->")), " ");
  return words.size() == 2 ? std::optional(Mark{std::string(words[0]), std::string(words[1])}) : std::nullopt;
}

}  // namespace

Issue Issue::from(const Json& json) {
  const Json blockers = json["issue_dependencies_summary"];
  Issue issue{.number = json["number"].count(),
              .node_id = text_of(json["node_id"]),
              .title = text_of(json["title"]),
              .body = text_of(json["body"]),
              .author = text_of(json["user"]["login"]),
              .is_open = json["state"].text() == "open",
              .is_unwanted = is_among(json["state_reason"].text(), "not_planned duplicate"),
              .may_have_blockers = !blockers || blockers["blocked_by"].count() > 0,
              .comment_count = json["comments"].count(),
              .updated_at = text_of(json["updated_at"])};
  for (const Json& label : json["labels"].items()) {
    issue.labels.push_back(text_of(label["name"] ? label["name"] : label));
  }
  std::ranges::sort(issue.labels);
  return issue;
}

bool Issue::has(std::string_view label) const { return has_name(labels, label); }

std::string Mark::line() const { return std::string(k_mark_start) + kind + " " + key + " -->\n"; }

std::string task_id(Number number) { return "#" + std::to_string(number); }

Number issue_number(std::string_view id) {
  const Number number = leading_number(skip(id, "#"));
  if (number == 0 || task_id(number) != id) {
    throw Error(quote(id) + " is not the id of an issue, such as #12");
  }
  return number;
}

std::string issue_path(Number number, std::string_view below) {
  return "/issues/" + std::to_string(number) + std::string(below);
}

std::optional<Issue> read_issue(const Repository& repository, Number number) {
  const std::optional<Reply> reply = repository.find(issue_path(number));
  if (!reply || (*reply)["number"].count() != number) {
    return std::nullopt;
  }
  return Issue::from(reply->json());
}

std::vector<Issue> read_open_issues(const Repository& repository, std::string_view label) {
  // The filter takes a comma as "and".
  const bool filters = !label.empty() && label.find(',') == std::string_view::npos;
  std::vector<Issue> issues;
  repository.each(
      "/issues?state=open&sort=created&direction=asc" + (filters ? "&labels=" + percent_encoded(label) : ""), "",
      [&](const Json& json) {
        Issue issue = Issue::from(json);
        if (!json["pull_request"] && (label.empty() || issue.has(label))) {
          issues.push_back(std::move(issue));
        }
      });
  return issues;
}

std::vector<Comment> read_comments(const Repository& repository, Number number) {
  std::vector<Comment> comments;
  repository.each(issue_path(number, "/comments"), "", [&](const Json& json) {
    comments.push_back({text_of(json["user"]["login"]), text_of(json["body"]), text_of(json["created_at"]),
                        mark_in(json["body"].text())});
  });
  return comments;
}

std::vector<IssueEvent> read_events(const Repository& repository, Number number) {
  std::vector<IssueEvent> events;
  repository.each(issue_path(number, "/events"), "", [&](const Json& json) {
    events.push_back({text_of(json["event"]), text_of(json["actor"]["login"]), text_of(json["label"]["name"]),
                      text_of(json["created_at"])});
  });
  std::ranges::stable_sort(events, {}, &IssueEvent::created_at);
  return events;
}

}  // namespace ralph::github
