// What a run came to: the closing summary, and `ralph status`.
#pragma once

#include "cli/views/progress.hpp"

namespace ralph {

struct Report {
  struct Entry {
    std::string id;
    std::string title;
    TaskStatus status;
    std::string facts;       // Its commit, time, attempts and cost.
    std::string reason{};    // Why it was put down, what it is doing, or its pull request.
    std::string evidence{};  // The end of what a failed check printed.
    std::string next{};
  };

  struct Section {
    std::string title;
    std::vector<Entry> entries{};
    size_t left_out = 0;
  };

  std::string subject;  // Which run this is.
  RunVerdict verdict;
  std::vector<Section> sections;
  Strings totals;
  Strings models;
  Strings warnings;
  std::string next;
};

// `is_live` says whether its runner is still there. Of the landed tasks only the latest are listed.
Report report_on(const RunState& state, bool is_live, size_t most_landed = 50);

void print_report(const Report& report);
std::string markdown_of(const Report& report);

}  // namespace ralph
