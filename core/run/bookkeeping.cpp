#include "run/bookkeeping.hpp"

#include <algorithm>
#include <unordered_set>

#include "system/repository.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// Other tools keep their logs in .ralph/. Such files are not committed either, but are not worth holding in memory.
constexpr size_t k_largest_setting = 1U << 20U;
constexpr size_t k_most_notes = 40;

fs::path counterpart(const Ledger& ledger, const fs::path& live, const fs::path& root, bool is_live) {
  const fs::path name = ledger.name_of(live);
  return live.empty() || (name.is_absolute() && !is_live) ? fs::path() : root / name;
}

Strings added_notes(std::string_view before, std::string_view after) {
  std::unordered_set<std::string_view> known;
  if (after.starts_with(before)) {
    after.remove_prefix(before.size());
  } else {
    const std::vector<std::string_view> lines = split(before, '\n');
    known.insert(lines.begin(), lines.end());
  }
  Strings notes;
  for (const std::string_view line : split(after, '\n')) {
    const std::string_view note = trim(line.substr(std::min(line.find_first_not_of(" \t-*#"), line.size())));
    if (!note.empty() && !known.contains(line) && notes.size() < k_most_notes) {
      notes.push_back(one_line(note, 1000));
    }
  }
  return notes;
}

// Nothing that decides when the existing tasks count as done has changed.
bool keeps_the_terms(const Plan& before, const Plan& after) {
  return before.backlog().checks == after.backlog().checks && before.backlog().branch == after.backlog().branch
         && std::ranges::all_of(before.tasks(), [&](const Task& task) {
              const Task* now = after.find(task.id);
              return now != nullptr && now->is_open() == task.is_open() && now->verify == task.verify
                     && now->criteria == task.criteria;
            });
}

bool reads_the_same(const Plan& before, const Plan& after) {
  return before.backlog().context == after.backlog().context
         && std::ranges::equal(before.tasks(), after.tasks(), [](const Task& old_task, Task new_task) {
              new_task.line = old_task.line;
              new_task.state = old_task.state;
              return old_task == new_task;
            });
}

}  // namespace

Bookkeeping Bookkeeping::of_checkout(const Ledger& ledger, Journal& journal, const fs::path& root, fs::path backup) {
  return {ledger, journal, root, std::move(backup)};
}

Bookkeeping Bookkeeping::of_worktree(const Ledger& ledger, Journal& journal, const fs::path& root) {
  return {ledger, journal, root, {}};
}

Bookkeeping::Bookkeeping(const Ledger& ledger, Journal& journal, const fs::path& root, fs::path backup)
    : m_ledger(ledger),
      m_journal(journal),
      m_root(root),
      m_backup(std::move(backup)),
      m_task_file(counterpart(ledger, ledger.file(), root, is_live())),
      m_progress_file(counterpart(ledger, ledger.progress_file(), root, is_live())),
      m_settings_folder(root / k_settings_folder) {
  for (const fs::path& record : ledger.records()) {
    m_records.push_back(counterpart(ledger, record, root, is_live()));
  }
  std::erase(m_records, fs::path());
}

Bookkeeping::Contents Bookkeeping::read() const {
  Contents contents;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(m_settings_folder, absent)) {
    if (entry.is_regular_file() && !entry.is_symlink() && entry.file_size() <= k_largest_setting) {
      contents[entry.path()] = read_file(entry.path());
    }
  }
  for (const fs::path& file : m_records) {
    contents[file] = read_file(file);
  }
  return contents;
}

void Bookkeeping::remember() {
  m_remembered = read();
  write_backup();
}

// For each file that exists: its name, NUL, its length, NUL, its content.
void Bookkeeping::write_backup() const {
  if (is_live()) {
    std::string packed;
    for (const auto& [file, content] : *m_remembered) {
      if (content) {
        packed.append(nul_separated({m_ledger.name_of(file), std::to_string(content->size())})).append(*content);
      }
    }
    replace_file(m_backup, packed);
  }
}

bool Bookkeeping::remember_from_backup() {
  const std::optional<std::string> packed = read_file(m_backup);
  if (!packed) {
    return false;
  }
  m_remembered.emplace();
  for (std::string_view rest = *packed; !rest.empty();) {
    const std::string file(rest.data());
    const std::string length(rest.substr(file.size() + 1).data());
    rest = rest.substr(file.size() + length.size() + 2);
    rest = rest.substr((*m_remembered)[m_root / file].emplace(rest.substr(0, std::stoul(length))).size());
  }
  return true;
}

void Bookkeeping::forget() {
  m_remembered.reset();
  if (is_live()) {
    fs::remove(m_backup);
  }
}

void Bookkeeping::put_back() const {
  if (!m_remembered) {
    return;
  }
  Contents present = read();
  present.insert(m_remembered->begin(), m_remembered->end());
  for (const auto& [file, ignored] : present) {
    const auto remembered = m_remembered->find(file);
    const Edit edit{file, remembered == m_remembered->end() ? std::nullopt : remembered->second, {}};
    if (read_file(file) != edit.before) {
      edit.undo();
    }
  }
}

Bookkeeping::Findings Bookkeeping::enforce() {
  Findings findings;
  if (!m_remembered) {
    return findings;
  }
  const auto lock = is_live() ? m_ledger.hold() : std::unique_lock<std::recursive_mutex>();
  const Contents present = read();
  if (present == *m_remembered) {
    return findings;
  }
  for (const auto& [file, after] : present) {
    std::optional<std::string>& before = (*m_remembered)[file];
    if (before == after) {
      continue;
    }
    if (file == m_progress_file) {
      findings.notes = added_notes(before.value_or(""), after.value_or(""));
    } else if (file == m_task_file && before && after) {
      before = reconcile(*before, *after, findings);
    } else {
      report(file, after, "a change");
    }
  }
  std::erase_if(*m_remembered,
                [&](const auto& entry) { return !entry.second && std::ranges::count(m_records, entry.first) == 0; });
  write_backup();
  put_back();
  return findings;
}

// The version of the task file that stands.
std::string Bookkeeping::reconcile(const std::string& before, const std::string& after, Findings& findings) const {
  std::string unticked = after;
  try {
    const auto old_plan = m_ledger.parse(before);
    const auto new_plan = m_ledger.parse(after);
    Strings restored;
    const bool only_states =
        reads_the_same(*old_plan, *new_plan) && old_plan->backlog().checks == new_plan->backlog().checks;
    for (const Task& task : new_plan->tasks()) {
      const Task* known = old_plan->find(task.id);
      if (known != nullptr && known->state != task.state && !(known->is_open() && task.is_open())) {
        restored.push_back(task.id);
        if (task.state == TaskState::done) {
          findings.ticked.insert(task.id);
        }
        unticked = only_states || !is_live() ? before : m_ledger.with_state(unticked, {task.id, known->state});
      }
    }
    if (!restored.empty()) {
      report(m_task_file, std::nullopt, "the change of state of " + some_of(restored));
    }
    if (only_states || !is_live()) {
      return before;
    }
    if (keeps_the_terms(*old_plan, *m_ledger.parse(unticked))) {
      return unticked;
    }
    std::string with_additions = with_insertions_only(before, unticked);
    if (keeps_the_terms(*old_plan, *m_ledger.parse(with_additions))) {
      report(m_task_file, after, "the removal or change of tasks or their checks");
      return with_additions;
    }
  } catch (const Error&) {
    // A version that cannot be read is undone whole.
  }
  report(m_task_file, after, "an edit");
  return before;
}

void Bookkeeping::report(const fs::path& file, const std::optional<std::string>& dropped, std::string_view what) const {
  if (!is_live()) {
    return;
  }
  std::string text = fmt::format("Undid {} in {}, made during an attempt.", what, m_ledger.name_of(file));
  if (dropped) {
    const fs::path copy = m_journal.folder() / (m_journal.name_log("", "undone") + "-" + file.filename().string());
    replace_file(copy, *dropped);
    text += fmt::format(" That version is saved as {}. To edit freely, use `ralph pause`.", copy.string());
  }
  dropped ? m_journal.warn(text) : m_journal.note(text);
}

}  // namespace ralph
