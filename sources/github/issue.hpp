// Issues and their comments, as GitHub has them.
#pragma once

#include "repository.hpp"

namespace ralph::github {

using Number = uint64_t;

constexpr std::string_view k_story_label = "ralph-story";
constexpr std::string_view k_rough_label = "ralph-analyze";
constexpr std::string_view k_started_label = "ralph-in-progress";

// Times are in UTC as GitHub writes them, so they compare as text.
struct Issue {
  Number number = 0;
  std::string node_id{};
  std::string title{};
  std::string body{};
  std::string author{};
  Strings labels{};
  bool is_open = false;
  bool is_unwanted = false;  // Closed as not planned, or as a duplicate.
  bool may_have_blockers = false;
  uint64_t comment_count = 0;
  std::string updated_at{};

  static Issue from(const Json& json);

  bool has(std::string_view label) const;
  bool operator==(const Issue&) const = default;
};

// What one of ralph's own comments records, in a first line that is not shown. The last one on an issue holds.
struct Mark {
  std::string kind{};  // started, released, failed, proposed, done or refined.
  std::string key{};   // One word, which tells it from others of its kind.

  std::string line() const;
  bool operator==(const Mark&) const = default;
};

struct Comment {
  std::string author;
  std::string body;
  std::string created_at;
  std::optional<Mark> mark;  // Anyone can write one, so it counts only with its author.
};

struct IssueEvent {
  std::string kind;
  std::string actor;
  std::string label;
  std::string created_at;
};

std::string task_id(Number number);

// Throws unless it is an id such as "#12".
Number issue_number(std::string_view id);

std::string issue_path(Number number, std::string_view below = "");

// Nothing if it was deleted or moved.
std::optional<Issue> read_issue(const Repository& repository, Number number);

// Those with the label, or all if it is empty. Pull requests are left out.
std::vector<Issue> read_open_issues(const Repository& repository, std::string_view label);

// These two give the oldest first.
std::vector<Comment> read_comments(const Repository& repository, Number number);
std::vector<IssueEvent> read_events(const Repository& repository, Number number);

}  // namespace ralph::github
