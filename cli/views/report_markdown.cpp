#include <algorithm>

#include "cli/views/report.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

std::string without_markup(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    escaped.append(std::string_view("\\`*_[]<>&#|~$").find(letter) == std::string_view::npos ? "" : "\\") += letter;
  }
  return escaped;
}

// One line in which only `code` is markup, whoever wrote it.
std::string inline_text(std::string_view text) {
  const std::string line = one_line(text, 2000);
  std::string markdown;
  if (std::ranges::count(line, '`') % 2 != 0) {
    return without_markup(line);
  }
  bool is_code = false;
  for (const std::string_view piece : split(line, '`')) {
    markdown += is_code && !piece.empty() ? fmt::format("`{}`", piece) : without_markup(piece);
    is_code = !is_code;
  }
  return markdown;
}

std::string item_for(const Report::Entry& entry) {
  std::string item = fmt::format("- {} **{}** {} ({}: {})\n", entry.status.symbol, without_markup(entry.id),
                                 inline_text(entry.title), entry.status.word, inline_text(entry.facts));
  if (!entry.reason.empty()) {
    item += fmt::format("  - {}: {}\n", entry.next.empty() ? "Note" : "Why", inline_text(entry.reason));
  }
  if (!entry.evidence.empty()) {
    item += "\n";
    for (const std::string_view line : split(entry.evidence, '\n')) {
      item += fmt::format("        {}\n", line);
    }
    item += "\n";
  }
  return item + (entry.next.empty() ? "" : fmt::format("  - Next: {}\n", inline_text(entry.next)));
}

}  // namespace

std::string markdown_of(const Report& report) {
  std::string page =
      fmt::format("# Report: {}\n\n{}\n", inline_text(report.subject), inline_text(report.verdict.headline));
  // A page is read from the top, so what needs a person comes first.
  for (auto section = report.sections.rbegin(); section != report.sections.rend(); ++section) {
    page += fmt::format("\n## {}\n\n", section->title);
    for (const Report::Entry& entry : section->entries) {
      page += item_for(entry);
    }
  }
  page += "\n## In all\n\n";
  for (const std::string& total : report.totals) {
    page += fmt::format("- {}\n", inline_text(total));
  }
  for (const std::string& model : report.models) {
    page += fmt::format("  - Model {}\n", inline_text(model));
  }
  for (const std::string& warning : report.warnings) {
    page += fmt::format("- Warning: {}\n", inline_text(warning));
  }
  return page + (report.next.empty() ? "" : fmt::format("\nNext: {}\n", inline_text(report.next)));
}

}  // namespace ralph
