#include "cli/planning/briefs.hpp"

#include "cli/built_in_files.hpp"
#include "run/prompts.hpp"
#include "system/text.hpp"

namespace ralph {

std::string planning_rules(std::string_view name) {
  return std::string(trim(built_in_files().at(fmt::format("planning/{}.md", name))));
}

Variables brief_for_questions(const PlanRequest& request) {
  return {{"context", section("The questions", planning_rules("questions"))},
          {"task", fmt::format("# Ask before planning\n\nWrite your questions about this idea to `{}`, and no plan "
                               "yet. Give each question one line that starts with `? `, followed by one line for each "
                               "option that starts with `- `. In your last message, sum up what you found in the "
                               "repository for the agent that will write the plan.\n\n{}",
                               k_questions_file, fenced(request.text))}};
}

Variables brief_for_plan(const PlanRequest& request, const std::string& findings, const std::string& answers) {
  constexpr size_t k_longest_findings = 4000;
  const std::string rules = planning_rules("stories") + "\n\n" + planning_rules("backlog");
  const std::string task =
      request.is_conversion
          ? fmt::format(
              "# Convert a PRD\n\nWrite the backlog to `{}`, from the PRD below ({}). Keep its scope and its ids. "
              "Split stories that are too large, and sharpen criteria that cannot be checked.",
              request.backlog_name, request.prd_name)
          : fmt::format(
              "# Plan an idea\n\nWrite the PRD to `{}`. Write the backlog to `{}`, with the same stories. Where the "
              "idea is silent, choose what its author would most plausibly want, and list that among the assumptions.",
              request.prd_name, request.backlog_name);
  return {{"context", request.is_conversion ? rules : planning_rules("prd") + "\n\n" + rules},
          {"task",
           fmt::format("{}\n\n{}\n{}{}", task, fenced(request.text),
                       section("What an earlier look at the repository found", head_of(findings, k_longest_findings)),
                       section("What its author answered", answers))},
          {"task_file", request.backlog_name}};
}

}  // namespace ralph
