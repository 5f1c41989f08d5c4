// What the planning agent is told, beyond its role's prompt.
#pragma once

#include "cli/planning/request.hpp"
#include "run/template.hpp"

namespace ralph {

// Where the agent writes its questions, in the scratch copy.
constexpr const char* k_questions_file = "ralph-questions.txt";

// A file of cli/files/planning, which the slash commands share: "questions", "prd", "stories" or "backlog".
std::string planning_rules(std::string_view name);

Variables brief_for_questions(const PlanRequest& request);

// `findings` is what the agent that wrote the questions reported. It and `answers` may be empty.
Variables brief_for_plan(const PlanRequest& request, const std::string& findings, const std::string& answers);

}  // namespace ralph
