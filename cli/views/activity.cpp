#include "cli/views/activity.hpp"

#include <algorithm>

#include "system/files.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// A line of several commands is named after the one that comes last here.
enum class Errand { reading, running, building, staging, linting, testing, committing };

const std::array<Activity, 7> k_errands{{{"Reading code", Tone::cyan},
                                         {"Running", Tone::blue},
                                         {"Building", Tone::warning},
                                         {"Staging", Tone::good},
                                         {"Linting", Tone::warning},
                                         {"Testing", Tone::warning},
                                         {"Committing", Tone::good}}};

bool is_among(std::string_view word, std::string_view words) { return std::ranges::count(split(words, ' '), word) > 0; }

bool has_any(const Strings& words, std::string_view wanted) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_among(word, wanted); });
}

// The pieces between the separators, without the empty ones.
Strings pieces_of(std::string text, std::string_view separators) {
  std::ranges::replace_if(
      text, [&](char letter) { return separators.find(letter) != std::string_view::npos; }, '\n');
  const std::vector<std::string_view> pieces = split(text, '\n');
  Strings kept(pieces.begin(), pieces.end());
  std::erase(kept, "");
  return kept;
}

Errand errand_of_command(const std::string& command) {
  Strings words = pieces_of(lower_case(command), " \t'\"()");
  const auto is_wrapper = [](const std::string& word) {
    return is_among(fs::path(word).filename().string(), "sh bash zsh env -c -lc")
           || word.find('=') != std::string::npos;
  };
  words.erase(words.begin(), std::ranges::find_if_not(words, is_wrapper));
  if (words.empty() || is_among(words[0], "cd cat ls head tail grep rg find fd sed nl wc tree pwd echo sort diff 1")) {
    return Errand::reading;
  }
  if (words[0] == "git") {
    const auto verb = std::ranges::find_if(
        words, [](const std::string& word) { return is_among(word, "commit add diff log show status grep blame"); });
    return verb == words.end() ? Errand::running
           : *verb == "commit" ? Errand::committing
           : *verb == "add"    ? Errand::staging
                               : Errand::reading;
  }
  const Strings parts = pieces_of(join(words, " "), " /:._-");
  if (has_any(parts, "install mkdir rm mv cp touch")) {
    return Errand::running;
  }
  return has_any(parts, "lint eslint ruff flake8 pylint clippy vet mypy tsc typecheck prettier biome tidy shellcheck")
             ? Errand::linting
         : has_any(parts, "test tests pytest jest vitest mocha ctest rspec phpunit unittest tox") ? Errand::testing
         : has_any(parts, "build make ninja cmake compile")                                       ? Errand::building
                                                                                                  : Errand::running;
}

Activity activity_of_edit(const fs::path& file, const RunStarted& run) {
  if (!run.task_file.empty() && file.filename() == fs::path(run.task_file).filename()) {
    return {"Updating PRD", Tone::blue};
  }
  if (file.filename() == "progress.txt") {
    return {"Logging", Tone::blue};
  }
  const bool is_test = has_any(pieces_of(lower_case(file.string()), "/._-"), "test tests spec specs")
                       || file.stem().string().ends_with("Test") || file.stem().string().ends_with("Tests");
  return {is_test ? "Writing tests" : "Implementing", Tone::magenta};
}

Activity activity_of_agent(const TaskRecord& task, const RunState& state) {
  const std::string& role = task.steps.back().name;
  Activity activity =
      task.tools.empty() ? Activity{"Working", Tone::magenta} : activity_of(task.tools.back(), state.run());
  if (role != "implement") {
    activity.label = role == "review" ? "Reviewing" : role == "resolve" ? "Resolving" : "Refining";
    activity.tone = Tone::blue;
  }
  return activity;
}

Activity activity_between_steps(const TaskRecord& task) {
  if (task.landing || (task.saved && task.saved->finished)) {
    return {"Landing", Tone::good};
  }
  if (task.steps.empty() || task.steps.back().started < task.started) {
    return {"Setting up", Tone::faint};
  }
  const Step& last = task.steps.back();
  if (last.result == word_for(Outcome::Kind::limited) || last.result == word_for(Outcome::Kind::transient)) {
    return {"Waiting", Tone::warning};
  }
  return last.failure.empty() ? Activity{"Committing", Tone::good} : Activity{"Retrying", Tone::warning, last.failure};
}

}  // namespace

Activity activity_of(const ToolCalled& call, const RunStarted& run) {
  Activity activity{"Working", Tone::magenta};
  if (call.kind == ToolKind::read) {
    activity = k_errands[0];
  } else if (call.kind == ToolKind::edit) {
    activity = activity_of_edit(call.subject, run);
  } else if (call.kind == ToolKind::delegate) {
    activity = {"Delegating", Tone::blue};
  } else if (call.kind == ToolKind::run) {
    Errand errand = Errand::reading;
    for (const std::string& command : pieces_of(call.subject, "&|;")) {
      errand = std::max(errand, errand_of_command(command));
    }
    activity = k_errands.at(static_cast<size_t>(errand));
  }
  activity.subject = call.subject.empty() ? call.name : call.subject;
  return activity;
}

Activity activity_of(const TaskRecord& task, const RunState& state) {
  if (task.steps.empty() || task.steps.back().ended > 0) {
    return task.steps.empty() && state.wait() && state.wait()->fallback.empty() ? Activity{"Waiting", Tone::warning}
                                                                                : activity_between_steps(task);
  }
  const Step& step = task.steps.back();
  return step.is_check ? Activity{"Checking", Tone::warning, step.name} : activity_of_agent(task, state);
}

}  // namespace ralph
