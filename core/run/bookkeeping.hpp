#pragma once

#include <map>

#include "journal/journal.hpp"
#include "run/ledger.hpp"

namespace ralph {

// Keeps the runner's files in one workspace (the task file, the progress file and .ralph/) from an agent's changes.
class Bookkeeping {
public:
  // What the changes that were undone meant.
  struct Findings {
    TaskIds ticked{};
    Strings notes{};
  };

  // In the person's checkout these are the live files. There, harmless edits to the task file are accepted, whatever
  // is undone is saved and reported, and the remembered content is also kept in `backup`, for recovery.
  static Bookkeeping of_checkout(const Ledger& ledger, Journal& journal, const fs::path& root, fs::path backup);
  static Bookkeeping of_worktree(const Ledger& ledger, Journal& journal, const fs::path& root);

  void remember();

  // Returns false if a dead runner left nothing.
  bool remember_from_backup();

  // Undoes the changes since `remember`. Does nothing unless something is remembered.
  Findings enforce();

  // Writes the remembered content again, after git has overwritten it.
  void put_back() const;

  void forget();

private:
  using Contents = std::map<fs::path, std::optional<std::string>>;

  Bookkeeping(const Ledger& ledger, Journal& journal, const fs::path& root, fs::path backup);

  bool is_live() const { return !m_backup.empty(); }
  Contents read() const;
  void write_backup() const;
  std::string reconcile(const std::string& before, const std::string& after, Findings& findings) const;
  void report(const fs::path& file, const std::optional<std::string>& dropped, std::string_view what) const;

  const Ledger& m_ledger;
  Journal& m_journal;
  fs::path m_root;
  fs::path m_backup;
  fs::path m_task_file;
  fs::path m_progress_file;
  std::vector<fs::path> m_records;
  fs::path m_settings_folder;
  std::optional<Contents> m_remembered;
};

}  // namespace ralph
