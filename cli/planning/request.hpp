#pragma once

#include "cli/app.hpp"

namespace ralph {

// What `ralph plan` was asked for, and where the results belong. Paths are relative to the project's root.
struct PlanRequest {
  std::string text;      // The idea, or the content of an existing PRD.
  std::string prd_name;  // Where that PRD is, or where the new one goes.
  bool is_conversion = false;
  std::string backlog_name{};

  // The files to write. None of them existed when the request was read.
  Strings results() const { return is_conversion ? Strings{backlog_name} : Strings{prd_name, backlog_name}; }
};

// Throws if the word is empty, or names a file that is missing or is not text.
PlanRequest read_plan_request(App& app, const std::string& word);

// Writes a file that did not exist, under a numbered name if `name` has been taken. Returns the name.
std::string write_new_file(const fs::path& root, const std::string& name, std::string_view content);

}  // namespace ralph
