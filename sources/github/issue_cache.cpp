#include "issue_cache.hpp"

#include <algorithm>

#include "prose.hpp"

namespace ralph::github {
namespace {

using Entries = std::map<Number, IssueCache::Entry>;

bool is_settled(const IssueCache::Entry& entry) {
  return entry.state == TaskState::done || entry.state == TaskState::cancelled;
}

// Why the blocker keeps an issue out of the backlog, or empty if it can be waited for there.
std::string obstacle(const Entries& entries, const std::map<Number, std::string>& passed, Number blocker) {
  const auto found = entries.find(blocker);
  if (found == entries.end() || passed.contains(blocker)
      || (found->second.state == TaskState::cancelled && found->second.reading.issue.is_open)) {
    return "blocked by " + task_id(blocker) + ", which is open and not among the tasks";
  }
  return found->second.awaits_merge ? "blocked by " + task_id(blocker) + ", whose pull request is not merged" : "";
}

// Passes over the issue or admits it, unless one of its blockers is still undecided. Returns whether it did.
bool decide(const Entries& entries, Number number, const std::set<Number>& undecided,
            std::map<Number, std::string>& passed) {
  const std::vector<Number>& blockers = entries.at(number).blockers;
  if (std::ranges::any_of(blockers, [&](Number blocker) { return undecided.contains(blocker); })) {
    return false;
  }
  for (const Number blocker : blockers) {
    if (std::string reason = obstacle(entries, passed, blocker); !reason.empty()) {
      passed.emplace(number, std::move(reason));
    }
  }
  return true;
}

}  // namespace

IssueCache::IssueCache(Repository repository, const Config& config, Trust& trust)
    : m_repository(std::move(repository)), m_config(config), m_trust(trust) {}

Backlog IssueCache::list() {
  if (Clock::now() >= m_due) {
    try {
      refresh(m_repository.with(m_has_answer ? Patience::gives_up : Patience::waits));
      m_has_answer = true;
      m_is_failing = false;
    } catch (const Error& error) {
      if (!m_has_answer) {
        throw;
      }
      if (!std::exchange(m_is_failing, true)) {
        m_repository.api().host().warn(std::string(error.what()) + "; going on with the issues as last read");
      }
    }
    m_due = Clock::now() + std::chrono::ceil<Clock::duration>(m_config.refresh);
  }
  const std::map<Number, std::string> passed = passed_over();
  report(passed);
  Backlog backlog;
  for (const auto& [number, entry] : m_entries) {
    if (passed.contains(number)) {
      continue;
    }
    Task& task = backlog.tasks.emplace_back(entry.text().task);
    task.state = entry.state;
    for (const Number blocker : entry.frozen || is_settled(entry) ? std::vector<Number>() : entry.blockers) {
      if (!is_settled(m_entries.at(blocker))) {
        task.depends_on.push_back(task_id(blocker));
      }
    }
  }
  backlog.shape = shape(backlog.tasks.empty());
  return backlog;
}

const IssueCache::Entry* IssueCache::find(Number number) const {
  const auto found = m_entries.find(number);
  return found == m_entries.end() ? nullptr : &found->second;
}

const IssueCache::Entry* IssueCache::reload(Number number) {
  const std::optional<Issue> issue = read_issue(m_repository, number);
  if (!issue) {
    withdraw(number);
    return nullptr;
  }
  if (const auto known = m_entries.find(number); known != m_entries.end()) {
    known->second.reading.issue.updated_at.clear();  // A comment can change within the second.
  }
  m_trust.forget(issue->author);
  note(*issue);
  return find(number);
}

void IssueCache::note(const Issue& issue) { update(m_repository, issue); }

void IssueCache::freeze(Number number) {
  Entry& entry = m_entries.at(number);
  entry.frozen = entry.reading;
}

void IssueCache::thaw(Number number) {
  if (const auto found = m_entries.find(number); found != m_entries.end()) {
    Entry& entry = found->second;
    if (entry.frozen && !entry.reading.objection.empty()) {
      entry.reading.task = entry.frozen->task;
    }
    entry.frozen.reset();
  }
}

void IssueCache::refresh(const Repository& repository) {
  std::map<Number, Issue> listed;
  const auto gather = [&](std::string_view label) {
    for (Issue& issue : read_open_issues(repository, label)) {
      listed[issue.number] = std::move(issue);
    }
  };
  if (m_config.stories_only) {
    gather(k_rough_label);
    gather(k_story_label);
  } else {
    gather(m_config.label);
  }

  // A list may lag behind a write, or skip an issue as its pages shift. Where it disagrees, the issue itself decides.
  std::set<Number> doubtful;
  for (const auto& [number, entry] : m_entries) {
    const Issue& known = entry.reading.issue;
    const auto found = listed.find(number);
    if (found == listed.end()
            ? known.is_open
            : !known.is_open || (found->second != known && found->second.updated_at <= known.updated_at)) {
      doubtful.insert(number);
    }
  }
  for (const Number number : doubtful) {
    listed.erase(number);
    if (const std::optional<Issue> issue = read_issue(repository, number)) {
      update(repository, *issue);
    } else {
      withdraw(number);
    }
  }
  for (const auto& [number, issue] : listed) {
    update(repository, issue);
  }
}

// An entry changes only once all about it is known, so a fault leaves it as it was.
void IssueCache::update(const Repository& repository, const Issue& issue) {
  const Entry* known = find(issue.number);
  if (!issue.is_open && known != nullptr && !known->text().task.title.empty()) {
    Entry closed{.reading = known->text(), .state = closed_state(issue)};
    closed.reading.issue = issue;
    closed.reading.objection.clear();
    m_entries[issue.number] = std::move(closed);
    return;
  }
  if (!issue.is_open || !is_selected(m_config, issue)) {
    withdraw(issue.number);
    return;
  }
  Entry entry = known != nullptr ? Entry{.reading = known->reading, .frozen = known->frozen} : Entry{};
  if (entry.reading.issue != issue) {
    entry.reading = interpret(repository, m_config, m_trust, issue);
  }
  entry.state = entry.reading.task.state;
  if (entry.reading.objection.empty()) {
    follow_pull_request(repository, entry);
    find_blockers(repository, entry);
  }
  m_entries[issue.number] = std::move(entry);
}

// A task that is being worked on stays listed, so that the runner sees what became of it.
void IssueCache::withdraw(Number number) {
  const auto found = m_entries.find(number);
  if (found != m_entries.end() && found->second.frozen) {
    found->second.state = TaskState::cancelled;
  } else {
    m_entries.erase(number);
  }
}

void IssueCache::follow_pull_request(const Repository& repository, Entry& entry) const {
  const Reading& reading = entry.reading;
  const std::optional<Reply> pull =
      reading.pull_request == 0 ? std::nullopt : repository.find("/pulls/" + std::to_string(reading.pull_request));
  if (!pull) {
    return;
  }
  entry.awaits_merge = (*pull)["state"].text() == "open";
  // A merge into any branch but the default one leaves the issue open.
  const bool merged =
      (*pull)["merged_at"]
      && std::ranges::none_of(read_events(repository, reading.issue.number), [&](const IssueEvent& event) {
           return event.kind == "reopened" && event.created_at >= reading.proposed_at;
         });
  if (entry.awaits_merge || merged) {
    entry.state = TaskState::done;
  }
}

void IssueCache::find_blockers(const Repository& repository, Entry& entry) {
  const Issue& issue = entry.reading.issue;
  std::set<Number> open;
  for (const Number number : entry.reading.named_blockers) {
    const Entry* known = find(number);
    if (known != nullptr || read_issue(repository, number).value_or(Issue{}).is_open) {
      open.insert(number);
    }
  }
  const auto add = [&](const Json& blocker) {
    if (blocker["state"].text() != "open") {
      return;
    }
    if (lower_case(blocker["repository_url"].text()).ends_with(lower_case("/repos/" + repository.name().full()))) {
      open.insert(blocker["number"].count());
    } else {
      entry.foreign_blocker = one_line(blocker["html_url"].text());
    }
  };
  try {
    if (issue.may_have_blockers && m_has_dependency_api) {
      repository.each(issue_path(issue.number, "/dependencies/blocked_by"), "", add);
    }
  } catch (const Refusal& refusal) {
    if (!refusal.is_missing()) {
      throw;
    }
    m_has_dependency_api = !read_issue(repository, issue.number);  // Older servers have none.
  }
  open.erase(issue.number);
  entry.blockers.assign(open.begin(), open.end());
}

std::map<Number, std::string> IssueCache::passed_over() const {
  std::map<Number, std::string> passed;
  std::set<Number> undecided;
  for (const auto& [number, entry] : m_entries) {
    if (entry.frozen || is_settled(entry)) {
      continue;
    }
    if (!entry.reading.objection.empty()) {
      passed[number] = entry.reading.objection;
    } else if (!entry.foreign_blocker.empty()) {
      passed[number] = "blocked by " + entry.foreign_blocker + ", which is open";
    } else {
      undecided.insert(number);
    }
  }
  for (size_t before = 0; std::exchange(before, undecided.size()) != undecided.size();) {
    for (auto number = undecided.begin(); number != undecided.end();) {
      number = decide(m_entries, *number, undecided, passed) ? undecided.erase(number) : std::next(number);
    }
  }
  for (const Number number : undecided) {
    passed[number] = "the blockers form a circle; remove one of them";
  }
  return passed;
}

void IssueCache::report(const std::map<Number, std::string>& reasons) {
  std::map<std::string, std::string> ids_by_reason;
  for (const auto& [number, reason] : reasons) {
    if (m_reported.emplace(number, reason).second) {
      append(ids_by_reason[reason], ", ", task_id(number));
    }
  }
  for (const auto& [reason, ids] : ids_by_reason) {
    m_repository.api().host().warn(std::string("Passed over ").append(ids).append(": ").append(reason));
  }
}

std::string IssueCache::shape(bool is_empty) const {
  std::string labels = m_config.stories_only ? quote(k_story_label) + " or " + quote(k_rough_label) : "";
  append(labels, ", and ", m_config.label.empty() ? "" : quote(m_config.label));
  std::string text = (is_empty ? "open an issue in " : "open issues of ") + m_repository.name().full();
  append(text, " labelled ", labels);
  return text;
}

}  // namespace ralph::github
