#include "trust.hpp"

#include <algorithm>

#include "prose.hpp"

namespace ralph::github {
namespace {

constexpr std::string_view k_last_edit_query = R"(query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    issue(number: $number) { title body lastEditedAt editor { __typename login } }
  }
})";

// GraphQL names an app without the suffix that it has everywhere else.
std::string editor_login(const Json& editor) {
  return text_of(editor["login"]) + (editor["__typename"].text() == "Bot" ? "[bot]" : "");
}

bool has_write_access(const Repository& repository, const std::string& login) {
  try {
    const Reply reply = repository.get("/collaborators/" + percent_encoded(login) + "/permission");
    return is_among(reply["permission"].text(), "admin write");
  } catch (const Refusal& refusal) {
    if (refusal.is_missing()) {
      return false;
    }
    throw Refusal(refusal.status(), std::string(refusal.what()) + " (ralph must know who has write access)");
  }
}

}  // namespace

bool Trust::trusts(const Repository& repository, const std::string& login) {
  if (login.empty()) {
    return false;
  }
  if (has_name(m_config.trusted, login)) {
    return true;
  }
  if (!m_writers.contains(login)) {
    m_writers.emplace(login, has_write_access(repository, login));
  }
  return m_writers[login];
}

void Trust::forget(const std::string& login) { m_writers.erase(login); }

bool Trust::is_record(const Repository& repository, const Comment& comment) {
  return comment.mark && (is_self(repository, comment.author) || trusts(repository, comment.author));
}

bool Trust::is_self(const Repository& repository, const std::string& login) {
  if (!m_self) {
    m_self = repository.viewer();
  }
  return !login.empty() && same_name(login, *m_self);
}

// The label that the runner puts on when it starts is nobody's approval.
bool Trust::approves(const IssueEvent& event, const Issue& issue) const {
  if (event.kind != "labeled" || same_name(event.label, k_started_label)) {
    return false;
  }
  if (m_config.stories_only) {
    return same_name(event.label, k_story_label) || same_name(event.label, k_rough_label);
  }
  return m_config.label.empty() ? issue.has(event.label) : same_name(event.label, m_config.label);
}

std::string Trust::objection(const Repository& repository, const Issue& issue) {
  if (trusts(repository, issue.author)) {
    return "";
  }
  const std::vector<IssueEvent> events =
      issue.labels.empty() ? std::vector<IssueEvent>() : read_events(repository, issue.number);
  for (size_t index = events.size(); index-- > 0;) {
    if (approves(events[index], issue) && trusts(repository, events[index].actor)) {
      return objection_to_edits(repository, issue, events, index);
    }
  }
  return "the author has no write access, and nobody who has it has put the label on";
}

std::string Trust::objection_to_edits(const Repository& repository, const Issue& issue,
                                      const std::vector<IssueEvent>& events, size_t approval) {
  constexpr const char* edited =
      "the author has no write access, and it was edited after it was labelled; read it, "
      "and put the label on again";
  const std::span later = std::span(events).subspan(approval + 1);
  if (std::ranges::any_of(later, [](const IssueEvent& event) { return event.kind == "renamed"; })) {
    return edited;
  }
  JsonMembers variables = repository.name_variables();
  variables.emplace_back("number", std::to_string(issue.number));
  try {
    const Reply reply = repository.graphql(k_last_edit_query, variables);
    const Json now = reply["data"]["repository"]["issue"];
    if (now["title"].text() != issue.title || restored(now["body"].text()) != restored(issue.body)) {
      return edited;  // The history is that of another text than the one in hand.
    }
    // Times are in whole seconds, and an edit in the second of the label may have followed it.
    if (now["lastEditedAt"].text() < events[approval].created_at) {
      return "";
    }
    // A runner rewrites only text that was approved.
    const std::string editor = editor_login(now["editor"]);
    const bool refined = m_config.stories_only && std::ranges::any_of(events, [&](const IssueEvent& event) {
                           return event.kind == "unlabeled" && same_name(event.label, k_rough_label)
                                  && same_name(event.actor, editor) && event.created_at >= now["lastEditedAt"].text();
                         });
    return refined && (is_self(repository, editor) || trusts(repository, editor)) ? "" : edited;
  } catch (const Refusal& refusal) {
    return "the author has no write access, and its edits cannot be read (" + std::string(refusal.what()) + ")";
  }
}

}  // namespace ralph::github
