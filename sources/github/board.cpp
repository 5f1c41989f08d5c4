#include "board.hpp"

#include "prose.hpp"

namespace ralph::github {
namespace {

constexpr std::string_view k_board_query = R"(query($owner: String!, $title: String!) {
  repositoryOwner(login: $owner) {
    ... on ProjectV2Owner {
      projectsV2(first: 100, query: $title) {
        nodes {
          id title closed
          field(name: "Status") { ... on ProjectV2SingleSelectField { id options { id name } } }
        }
      }
    }
  }
})";

constexpr std::string_view k_add_item = R"(mutation($project: ID!, $issue: ID!) {
  addProjectV2ItemById(input: {projectId: $project, contentId: $issue}) { item { id } }
})";

constexpr std::string_view k_set_status = R"(mutation($project: ID!, $item: ID!, $field: ID!, $option: String!) {
  updateProjectV2ItemFieldValue(
    input: {projectId: $project, itemId: $item, fieldId: $field, value: {singleSelectOptionId: $option}}
  ) { projectV2Item { id } }
})";

std::optional<Board::Column> column_named(std::string_view name) {
  const std::string folded = fold(name);
  if (folded.find("progress") != std::string::npos) {
    return Board::Column::in_progress;
  }
  if (folded.find("review") != std::string::npos) {
    return Board::Column::in_review;
  }
  if (folded.find("done") != std::string::npos) {
    return Board::Column::done;
  }
  return is_among(folded, "todo ready backlog") ? std::optional(Board::Column::waiting) : std::nullopt;
}

}  // namespace

Board::Board(const Repository& repository, const std::string& title)
    : m_repository(repository), m_title(title.empty() ? repository.name().name : title), m_is_named(!title.empty()) {
  if (title == "none") {
    m_looked = true;
    m_is_named = false;
    m_absence = "`board` is `none`";
  }
}

void Board::move(const Issue& issue, Column column) {
  try {
    look_up();
    if (!m_layout && m_is_named) {
      throw Error(m_absence);
    }
    if (!m_layout || !m_layout->option_ids.contains(column)) {
      return;
    }
    const Layout& layout = *m_layout;
    const std::string project = json_string(layout.project_id);
    const Reply added = m_repository.graphql(k_add_item, {{"project", project}, {"issue", json_string(issue.node_id)}});
    m_repository.graphql(k_set_status, {{"project", project},
                                        {"item", added["data"]["addProjectV2ItemById"]["item"]["id"].dump()},
                                        {"field", json_string(layout.field_id)},
                                        {"option", json_string(layout.option_ids.at(column))}});
  } catch (const Error& error) {
    if (!std::exchange(m_warned, true)) {
      m_repository.api().host().warn("The board is not kept up to date: " + std::string(error.what()));
    }
  }
}

std::string Board::describe() {
  look_up();
  return m_layout ? "Issues will be moved on the board " + quote(m_title) + "."
                  : "No board is used: " + m_absence + ".";
}

void Board::look_up() {
  if (m_looked) {
    return;
  }
  const std::string& owner = m_repository.name().owner;
  m_absence = owner + " has no open project " + quote(m_title) + " with a Status field";
  try {
    const Reply reply =
        m_repository.graphql(k_board_query, {{"owner", json_string(owner)}, {"title", json_string(m_title)}});
    for (const Json& project : reply["data"]["repositoryOwner"]["projectsV2"]["nodes"].items()) {
      if (same_name(project["title"].text(), m_title) && !project["closed"].is_true() && project["field"]["id"]) {
        Layout layout{text_of(project["id"]), text_of(project["field"]["id"]), {}};
        for (const Json& option : project["field"]["options"].items()) {
          if (const std::optional<Column> column = column_named(option["name"].text())) {
            layout.option_ids.emplace(*column, option["id"].text());
          }
        }
        m_layout = std::move(layout);
        break;
      }
    }
  } catch (const Refusal& refusal) {
    m_absence = "the token may need the `project` scope (" + std::string(refusal.what()) + ")";
  }
  m_looked = true;
}

}  // namespace ralph::github
