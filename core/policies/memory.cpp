#include "policies/memory.hpp"

#include "run/ledger.hpp"
#include "run/prompts.hpp"
#include "run/run.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr size_t k_searched = 1U << 16U;  // At each end of the progress file.
constexpr size_t k_longest_patterns = 1200;
constexpr size_t k_longest_notes = 1600;

// The body of the section that earlier runners keep at the top of the file.
std::string_view patterns_in(std::string_view progress) {
  const size_t heading = progress.find("# Codebase Patterns");
  const size_t body = progress.find('\n', heading);
  if (body == std::string_view::npos) {
    return {};
  }
  return progress.substr(body, std::min(progress.find("\n#", body), progress.find("\n---", body)) - body);
}

}  // namespace

std::string notes_in(std::string_view progress) {
  std::string notes;
  for (const std::string_view line : split(progress, '\n')) {
    if (!line.starts_with('#') && line.find_first_not_of(" \t\r-=") != std::string_view::npos) {
      notes.append(trim(line)).push_back('\n');
    }
  }
  return notes;
}

void Memory::before_run(Run& run) { m_origin = run.origin; }

std::string Memory::guardrails(const Ledger& ledger) const {
  const fs::path beside = ledger.progress_file().parent_path();
  for (const fs::path& root : {m_root, m_origin}) {
    const fs::path own = is_within(beside, m_root) ? root / beside.lexically_relative(m_root) : beside;
    for (const fs::path& folder : {own, root, root / k_settings_folder, root / "tasks"}) {
      if (std::optional<std::string> text = read_file(folder / "guardrails.md")) {
        return std::move(*text);
      }
    }
  }
  return {};
}

std::string Memory::prompt_section(const Ledger& ledger) const {
  const auto lock = ledger.hold();
  const fs::path& file = ledger.progress_file();
  const std::string start = read_file(file, k_searched).value_or("");
  const std::string_view patterns = patterns_in(start);
  std::string end = read_tail(file, k_searched);
  if (const size_t repeated = end.find(patterns); repeated != std::string::npos) {
    end.erase(repeated, patterns.size());
  }
  return section("Guardrails: rules that you must follow", guardrails(ledger))
         + section("Codebase patterns", head_of(trim(patterns), k_longest_patterns))
         + section(fmt::format("Notes from earlier tasks (the latest in {})", ledger.name_of(file)),
                   tail_of(notes_in(end), k_longest_notes));
}

}  // namespace ralph
