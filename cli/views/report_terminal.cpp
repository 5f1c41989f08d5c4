#include <algorithm>

#include "cli/views/report.hpp"
#include "cli/views/width.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

struct ColumnWidths {
  size_t word = 0;
  size_t id = 0;
  size_t title = 0;
};

// On a terminal the titles give way, so that a task takes one line.
ColumnWidths widths_for(const Report& report) {
  ColumnWidths widths;
  size_t facts = 0;
  for (const Report::Section& section : report.sections) {
    for (const Report::Entry& entry : section.entries) {
      widths.word = std::max(widths.word, entry.status.word.size());
      widths.id = std::clamp<size_t>(columns_of(entry.id), widths.id, 28);
      widths.title = std::clamp<size_t>(columns_of(entry.title), widths.title, 60);
      facts = std::max(facts, entry.facts.size());
    }
  }
  if (has_screen()) {
    const size_t others = widths.word + widths.id + facts + 9;
    widths.title = std::min(widths.title, std::max(terminal_size().columns, others + 20) - others);
  }
  return widths;
}

void print_entry(const Report::Entry& entry, const ColumnWidths& widths) {
  print("  " + fit(entry.status.word, widths.word + 2), entry.status.tone);
  print(
      fmt::format("{}  {}", fit(entry.id, std::max(widths.id, columns_of(entry.id))), fit(entry.title, widths.title)));
  print_line("  " + entry.facts, Tone::faint);
  if (!entry.reason.empty()) {
    print_line("      " + entry.reason);
  }
  for (const std::string_view line : split(entry.evidence, '\n')) {
    print_line(fmt::format("      | {}", line), Tone::faint);
  }
  if (!entry.next.empty()) {
    print_line("      " + entry.next, Tone::cyan);
  }
}

}  // namespace

void print_report(const Report& report) {
  print_line(report.verdict.headline, report.verdict.tone);
  const ColumnWidths widths = widths_for(report);
  for (const Report::Section& section : report.sections) {
    print_line("\n" + section.title, Tone::strong);
    if (section.left_out > 0) {
      print_line(fmt::format("  ({} more landed; `ralph status --save` lists all)", section.left_out), Tone::faint);
    }
    for (const Report::Entry& entry : section.entries) {
      print_entry(entry, widths);
    }
  }
  print_line("\n" + join(report.totals, "\n"));
  for (const std::string& model : report.models) {
    print_line("  " + model, Tone::faint);
  }
  for (const std::string& warning : report.warnings) {
    print_line(warning, Tone::warning);
  }
  if (!report.next.empty()) {
    print_line("Next: " + report.next);
  }
}

}  // namespace ralph
