#include "tree_state.hpp"

#include <algorithm>
#include <array>
#include <ctime>

#include "text.hpp"
#include "tree_editor.hpp"

namespace ralph::sources {
namespace {

bool holds_state(const Node& member) {
  return (member.field == Field::status || member.field == Field::done_flag) && !member.is_collection();
}

// Nothing for an empty value or an unknown word.
std::optional<TaskState> said_by(const Node& member) {
  const std::string_view word = member.is_scalar() ? trim(member.text) : "";
  const bool is_date = word.size() >= 10 && skip(word.substr(0, 10), "0123456789-").empty();
  return member.field == Field::done_flag && is_date ? TaskState::done : state_named(word);
}

// What `skipped: true` or `optional: true` says.
std::optional<TaskState> exemption(const Node& member) {
  const bool is_flag = member.field == Field::cancelled_flag || member.field == Field::optional_flag;
  if (!is_flag || said_by(member) != TaskState::done) {
    return std::nullopt;
  }
  return member.field == Field::cancelled_flag ? TaskState::cancelled : TaskState::optional;
}

bool is_exempt(std::optional<TaskState> state) { return state == TaskState::cancelled || state == TaskState::optional; }

std::optional<TaskState> within_group(std::optional<TaskState> own, std::optional<TaskState> group) {
  return !own || (is_exempt(group) && own != TaskState::done) ? group : own;
}

// A time in the form of the sample: seconds or milliseconds since the epoch, a date, or a date and time.
Scalar timestamp(int64_t seconds, const Node& sample) {
  const bool quoted = sample.style == Node::Style::quoted;
  const bool is_epoch = sample.is_scalar() && !sample.text.empty()
                            ? skip(sample.text, "0123456789.").empty()
                            : sample.key.find('_') == std::string::npos && !quoted;
  if (is_epoch) {
    const bool milliseconds = std::min(sample.text.find('.'), sample.text.size()) > 11;
    return {std::to_string(seconds) + (milliseconds ? "000" : ""), quoted};
  }
  const std::time_t time = seconds;
  std::tm parts{};
  gmtime_r(&time, &parts);
  std::array<char, 64> text{};
  const size_t length = sample.text.size() == 10 ? std::strftime(text.data(), text.size(), "%F", &parts)
                                                 : std::strftime(text.data(), text.size(), "%FT%TZ", &parts);
  return {std::string(text.data(), length), quoted || !sample.is_scalar()};
}

}  // namespace

bool is_bookkeeping(const Node& member) {
  switch (member.field) {
  case Field::cancelled_flag:
  case Field::optional_flag:
    return said_by(member).has_value();
  case Field::started_at:
  case Field::finished_at:
  case Field::stale_count:
    return !member.is_collection();
  default:
    return holds_state(member);
  }
}

class TreeStates::Writer {
public:
  Writer(const TreeStates& states, const Entry& task, const StateChange& change)
      : m_states(states), m_entry(*task.node), m_change(change), m_editor(states.m_tree, *task.node) {}

  std::string write(TaskState old_state) {
    const bool flagged = write_exemptions();
    write_state(flagged ? TaskState::open : m_change.state);
    if (m_has_status && m_change.state == TaskState::done) {
      write_time(Field::started_at, m_change.started_at);
      write_time(Field::finished_at, m_change.finished_at);
    } else if (m_has_status) {
      reset_times(old_state);
    }
    return m_editor.result();
  }

private:
  // True if a flag now says the new state.
  bool write_exemptions() {
    bool flagged = false;
    for (const Node* member : m_entry.children) {
      const bool is_flag = member->field == Field::cancelled_flag || member->field == Field::optional_flag;
      if (!is_flag || !is_bookkeeping(*member) || m_change.state == TaskState::done) {
        continue;
      }
      const bool wanted =
          m_change.state == (member->field == Field::cancelled_flag ? TaskState::cancelled : TaskState::optional);
      flagged = flagged || wanted;
      if (wanted != exemption(*member).has_value()) {
        m_editor.set(*member, word_for(wanted ? TaskState::done : TaskState::open, *member));
      }
    }
    return flagged;
  }

  void write_state(TaskState state) {
    std::vector<const Node*> members;
    std::copy_if(m_entry.children.begin(), m_entry.children.end(), std::back_inserter(members),
                 [](const Node* member) { return holds_state(*member); });
    m_has_status =
        std::any_of(members.begin(), members.end(), [](const Node* member) { return member->field == Field::status; });
    if (members.empty()) {
      add_state(state);
    }
    for (const Node* member : members) {
      // Beside a status, a flag says only whether the task is done.
      const bool two_valued = m_has_status && member->field == Field::done_flag;
      const TaskState wanted = two_valued && state != TaskState::done ? TaskState::open : state;
      if (said_by(*member) != wanted) {
        m_editor.set(*member, word_for(wanted, *member));
      }
    }
  }

  void add_state(TaskState state) {
    const Node fallback{.field = Field::done_flag,
                        .key = m_states.m_tree.syntax() == Syntax::json ? "passes" : "completed"};
    const Node* model = &fallback;
    for_each_member([&](const Node& member) {
      if (holds_state(member) && (model == &fallback || m_states.authority(member) > m_states.authority(*model))) {
        model = &member;
      }
    });
    m_has_status = model->field == Field::status;
    m_editor.add(model->key, word_for(state, *model));
  }

  Scalar word_for(TaskState state, const Node& member) const {
    const Node* model = nullptr;
    for_each_member([&](const Node& other) {
      if (model == nullptr && other.key == member.key && is_plain_state_word(other.text) && said_by(other) == state) {
        model = &other;
      }
    });
    if (model != nullptr) {
      return {model->text, member.style == Node::Style::quoted};
    }
    // `passes: "cancelled"` is quoted only because JSON demands it.
    std::string word = state_word(state, member.is_scalar() ? member.text : "", member.field);
    const bool had_word = member.field == Field::done_flag && is_plain_state_word(member.text);
    const bool quoted = member.style == Node::Style::quoted && !had_word;
    return {std::move(word), quoted};
  }

  void write_time(Field field, int64_t seconds) {
    const Node* keyed = nullptr;
    const Node* sample = nullptr;
    for_each_member([&](const Node& member) {
      const bool is_time = member.field == Field::started_at || member.field == Field::finished_at;
      keyed = keyed == nullptr && member.field == field && !member.is_collection() ? &member : keyed;
      const bool telling = is_time && member.is_scalar() && !member.text.empty();
      sample = telling && (sample == nullptr || (member.field == field && sample->field != field)) ? &member : sample;
    });
    if (keyed == nullptr || seconds <= 0) {
      return;
    }
    const Scalar time = timestamp(seconds, sample != nullptr ? *sample : *keyed);
    if (const Node* own = m_entry.find(field); own == nullptr) {
      m_editor.add(keyed->key, time);
    } else if (!own->is_collection()) {
      m_editor.set(*own, time);
    }
  }

  void reset_times(TaskState old_state) {
    const bool reopened = m_change.state == TaskState::open;
    for (const Node* member : m_entry.children) {
      std::string_view count = member->text;
      if (!member->is_scalar()) {
        continue;
      }
      if (member->field == Field::finished_at || (member->field == Field::started_at && reopened)) {
        m_editor.set(*member, {"null"});
      } else if (member->field == Field::stale_count && reopened && old_state == TaskState::started) {
        const auto resets = static_cast<int64_t>(std::clamp(take_number(count).value_or(0), 0.0, 1e9));
        m_editor.set(*member, {std::to_string(resets + 1), member->style == Node::Style::quoted});
      }
    }
  }

  template <class Visit>
  void for_each_member(Visit visit) const {
    for (const Entry& task : m_states.m_layout.tasks) {
      for (const Node* member : task.node->children) {
        visit(*member);
      }
    }
  }

  const TreeStates& m_states;
  const Node& m_entry;
  const StateChange& m_change;
  MapEditor m_editor;
  bool m_has_status = false;
};

TreeStates::TreeStates(const Tree& tree, const Layout& layout) : m_tree(tree), m_layout(layout) {
  for (const Entry& task : layout.tasks) {
    for (const Node* member : task.node->children) {
      if (holds_state(*member)) {
        ++m_carriers[fold(member->key)];
      }
    }
  }
  for (const GroupEntry& group : layout.groups) {
    std::optional<TaskState> state = own_state(*group.node);
    state = state == TaskState::done || is_exempt(state) ? state : std::nullopt;
    m_group_states.push_back(within_group(state, group.parent ? m_group_states[*group.parent] : std::nullopt));
  }
}

// Where a task's keys disagree, the one that most tasks carry decides; then `status`, then `passes`.
std::pair<size_t, int> TreeStates::authority(const Node& member) const {
  const std::string key = fold(member.key);
  const auto carriers = m_carriers.find(key);
  const int precedence = key == "status" ? 2 : static_cast<int>(key == "passes");
  return {carriers == m_carriers.end() ? 0 : carriers->second, precedence};
}

std::optional<TaskState> TreeStates::own_state(const Node& entry) const {
  const Node* decider = nullptr;
  std::optional<TaskState> state;
  std::optional<TaskState> qualifier;  // Says more about a task that is not done.
  for (const Node* member : entry.children) {
    const std::optional<TaskState> said = holds_state(*member) ? said_by(*member) : exemption(*member);
    if (said && holds_state(*member) && (decider == nullptr || authority(*member) > authority(*decider))) {
      decider = member;
      state = said;
    }
    if (is_exempt(said) || (said == TaskState::started && !qualifier)) {
      qualifier = qualifier == TaskState::cancelled ? qualifier : said;
    }
  }
  return state != TaskState::done && qualifier ? qualifier : state;
}

TaskState TreeStates::read(const Entry& task) const {
  const std::optional<TaskState> own = own_state(*task.node);
  for (const Node* member : task.node->children) {
    if (!own && holds_state(*member) && member->is_scalar() && !trim(member->text).empty()) {
      throw m_tree.document().error(member->span.begin, unknown_state(member->key, member->text));
    }
  }
  return within_group(own, task.parent ? m_group_states[*task.parent] : std::nullopt).value_or(TaskState::open);
}

std::string TreeStates::write(const Entry& task, const StateChange& change) const {
  const TaskState old_state = read(task);
  if (old_state == change.state) {
    return std::string(m_tree.document().bytes());
  }
  if (task.parent && within_group(change.state, m_group_states[*task.parent]) != change.state) {
    throw m_tree.document().error(task.node->span.begin, "this task's group is set aside; reopen the group first");
  }
  return Writer(*this, task, change).write(old_state);
}

}  // namespace ralph::sources
