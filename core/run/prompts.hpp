#pragma once

#include "run/options.hpp"
#include "run/template.hpp"

namespace ralph {

// The files of core/run/prompts, by their relative paths.
const std::map<std::string_view, std::string_view>& built_in_prompts();

const Strings& role_names();

// A role's prompt is its instructions, which the user may replace, and then the sections that those do not place
// themselves: protocol, checks, context, task and situation. What is the same for every task thus comes first, where
// providers can cache it.
class Prompts {
public:
  // Reads ROLE.md from `folder` where it exists, and `implement` in place of that role's if it is not empty.
  Prompts(const fs::path& folder, const fs::path& implement);

  std::string render(std::string_view role, Variables values) const;

private:
  std::map<std::string, Template, std::less<>> m_instructions;
};

// The variables `task`, `task_id` and `task_title`.
Variables task_variables(const Task& task);

// The task's text under a heading of the given words.
std::string describe_task(const Task& task, std::string_view heading);

std::string checks_section(const std::vector<Check>& checks);

std::string bullets(const Strings& items);

// Empty if the body is.
std::string section(std::string_view title, std::string_view body);

// In a code fence that the text cannot close.
std::string fenced(std::string_view text);

}  // namespace ralph
