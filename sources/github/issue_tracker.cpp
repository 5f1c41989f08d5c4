#include "issue_tracker.hpp"

#include <algorithm>

#include "prose.hpp"
#include "story.hpp"

namespace ralph::github {
namespace {

std::string with_note(std::string sentence, const std::string& note) {
  append(sentence, "\n\n", inert(trim(note)));
  return sentence;
}

std::string labels_after_refining(const Issue& issue) {
  std::string labels = json_string(k_story_label);
  for (const std::string& label : issue.labels) {
    if (!same_name(label, k_story_label) && !same_name(label, k_rough_label) && !same_name(label, k_started_label)) {
      labels += "," + json_string(label);
    }
  }
  return "[" + labels + "]";
}

}  // namespace

IssueTracker::IssueTracker(const Repository& repository, const Config& config)
    : m_repository(repository),
      m_trust(config),
      m_cache(repository, config, m_trust),
      m_board(repository, config.board) {}

void IssueTracker::record(const StateChange& change) {
  const Number number = issue_number(change.id);
  if (change.state == TaskState::started) {
    start(number, change.note);
    return;
  }
  if (change.state != TaskState::done && change.state != TaskState::open) {
    throw Error("an issue can only be started, finished or given back");
  }
  const std::optional<Issue> issue = read_issue(m_repository, number);
  if (!issue) {
    throw Error("issue " + change.id + " of " + m_repository.name().full() + " does not exist, or has been moved");
  }
  if (m_cache.find(number) == nullptr) {
    m_cache.note(*issue);
  }
  if (change.state == TaskState::open) {
    put_down(*issue, change);
  } else if (change.pull_request.empty()) {
    finish(*issue, change);
  } else {
    await_merge(*issue, change);
  }
}

void IssueTracker::start(Number number, const std::string& note) {
  const IssueCache::Entry* entry = m_cache.find(number);
  const bool is_asked_for = entry != nullptr && entry->state == TaskState::optional;
  m_cache.thaw(number);
  entry = m_cache.reload(number);
  const Backlog backlog = m_cache.list();
  const auto task = std::ranges::find(backlog.tasks, task_id(number), &Task::id);
  if (entry == nullptr || task == backlog.tasks.end()
      || !(task->is_open() || (is_asked_for && task->state == TaskState::optional))) {
    return;  // The next listing shows why.
  }
  m_cache.freeze(number);
  const Issue issue = m_cache.find(number)->reading.issue;
  if (!issue.has(k_started_label)) {
    m_repository.write("POST", issue_path(number, "/labels"), {{"labels", "[" + json_string(k_started_label) + "]"}});
  }
  comment(number, {"started", digest(note)}, note.empty() ? "ralph has started on this." : inert(note));
  m_board.move(issue, Board::Column::in_progress);
  m_cache.reload(number);
}

void IssueTracker::finish(const Issue& issue, const StateChange& change) {
  m_board.move(issue, Board::Column::done);
  comment(issue.number, {"done", digest(change.commit)},
          with_note(change.commit.empty() ? "Done." : "Done in " + inert(change.commit) + ".", change.note));
  unlabel(issue);
  m_cache.note(issue.is_open
                   ? edit(issue.number, {{"state", json_string("closed")}, {"state_reason", json_string("completed")}})
                   : issue);
}

// The board's Done column is left alone, since a project can be set to close what arrives there.
void IssueTracker::await_merge(const Issue& issue, const StateChange& change) {
  const Number pull = leading_number(change.pull_request.substr(change.pull_request.rfind('/') + 1));
  const std::optional<Reply> known = m_repository.find("/pulls/" + std::to_string(pull));
  if (known && (*known)["merged_at"]) {
    finish(issue, change);
    return;
  }
  m_board.move(issue, Board::Column::in_review);
  comment(issue.number, {"proposed", std::to_string(pull)},
          with_note("The work is in " + inert(change.pull_request) + ". This issue closes when that is merged.",
                    change.note));
  unlabel(issue);
  m_cache.thaw(issue.number);
  m_cache.reload(issue.number);
}

void IssueTracker::put_down(Issue issue, const StateChange& change) {
  const Number number = issue.number;
  const IssueCache::Entry* entry = m_cache.find(number);
  // A person who closed it as unwanted has the last word.
  if (!issue.is_open && !issue.is_unwanted) {
    issue = edit(number, {{"state", json_string("open")}});
  }
  if (change.failed) {
    // What failed is the text that the agent had. If a person has changed it since, it deserves another try.
    entry = entry != nullptr && entry->frozen ? entry : m_cache.reload(number);
    comment(number, {"failed", entry != nullptr && entry->text().objection.empty() ? entry->text().fingerprint : "0"},
            with_note("ralph could not finish this. It will try again once the issue is edited, labelled or commented "
                      "on.",
                      change.note));
  } else if (!change.note.empty() || issue.has(k_started_label) || (entry != nullptr && entry->awaits_merge)) {
    comment(number, {"released", digest(change.note)}, with_note("ralph has given this back.", change.note));
  }
  if (issue.is_open) {
    m_board.move(issue, Board::Column::waiting);
  }
  unlabel(issue);
  m_cache.thaw(number);
  m_cache.reload(number);
}

void IssueTracker::refine(Number number, const std::string& message) {
  const IssueCache::Entry* entry = m_cache.find(number);
  const std::optional<Issue> given = entry != nullptr ? std::optional(entry->text().issue) : std::nullopt;
  entry = m_cache.reload(number);
  if (entry == nullptr || !entry->reading.issue.is_open || !entry->reading.objection.empty()) {
    throw Error(task_id(number) + " is no longer among the tasks, so it is left as it is");
  }
  const Issue issue = entry->reading.issue;
  if (issue.has(k_rough_label)) {
    if (given && (given->title != issue.title || given->body != issue.body)) {
      throw Error(task_id(number) + " was edited while it was being refined, so it is left as it is");
    }
    // One write, so that nobody's edit can come between the text and the label that approves it.
    edit(number, {{"title", json_string(issue.title)},
                  {"body", json_string(refined_body(message, issue.body))},
                  {"labels", labels_after_refining(issue)}});
  } else if (!is_refined(issue.body)) {
    throw Error(task_id(number) + " is not labelled " + quote(k_rough_label) + ", so it is left as it is");
  }
  comment(number, {"refined", "story"}, "ralph has rewritten this as a story. The original text is at its end.");
  m_board.move(issue, Board::Column::waiting);
  m_cache.thaw(number);
  m_cache.reload(number);
}

void IssueTracker::comment(Number number, const Mark& mark, const std::string& text) {
  const auto is_there = [&] { return has_comment(number, mark); };
  if (!is_there()) {
    m_repository.write("POST", issue_path(number, "/comments"), {{"body", json_string(mark.line() + text)}}, is_there);
  }
}

bool IssueTracker::has_comment(Number number, const Mark& mark) {
  const std::vector<Comment> comments = read_comments(m_repository, number);
  const auto last = std::find_if(comments.rbegin(), comments.rend(),
                                 [&](const Comment& each) { return m_trust.is_record(m_repository, each); });
  return last != comments.rend() && last->mark == mark;
}

void IssueTracker::unlabel(const Issue& issue) {
  try {
    if (issue.has(k_started_label)) {
      m_repository.write("DELETE", issue_path(issue.number, "/labels/" + std::string(k_started_label)));
    }
  } catch (const Refusal& refusal) {
    if (!refusal.is_missing()) {
      throw;
    }
  }
}

Issue IssueTracker::edit(Number number, const JsonMembers& changes) {
  return Issue::from(m_repository.write("PATCH", issue_path(number), changes).json());
}

}  // namespace ralph::github
