#include "run/prompts.hpp"

#include "run/signals.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr std::array<const char*, 5> k_sections{"protocol", "checks", "context", "task", "situation"};

const Strings& variable_names() {
  static const Strings names = [] {
    Strings all(k_sections.begin(), k_sections.end());
    all.insert(all.end(), {"task_id", "task_title", "task_file", "progress_file", "attempt", "branch"});
    return all;
  }();
  return names;
}

}  // namespace

const Strings& role_names() {
  static const Strings names{"implement", "resolve", "review", "plan", "refine", "consolidate"};
  return names;
}

Prompts::Prompts(const fs::path& folder, const fs::path& implement) {
  if (!implement.empty() && !fs::is_regular_file(implement)) {
    fail("there is no prompt file {}. Correct the path given for `prompt`.", implement.string());
  }
  for (const fs::path& file : glob(folder, "*.md")) {
    if (!contains(role_names(), file.stem().string())) {
      fail("{}: there is no role `{}`.{} The roles are: {}.", file.string(), file.stem().string(),
           suggestion(file.stem().string(), role_names()), join(role_names(), ", "));
    }
  }
  for (const std::string& role : role_names()) {
    const fs::path file = role == "implement" && !implement.empty() ? implement : folder / (role + ".md");
    const std::string text = read_file(file).value_or(std::string(built_in_prompts().at(role + ".md")));
    m_instructions.emplace(role, Template(text, variable_names(), file));
  }
}

std::string Prompts::render(std::string_view role, Variables values) const {
  const Template& instructions = m_instructions.find(role)->second;
  values["protocol"] = built_in_prompts().at(fmt::format("protocol/{}.md", role));
  std::string prompt(trim(instructions.render(values)));
  for (const char* name : k_sections) {
    if (const std::string_view text = trim(values[name]); !text.empty() && !instructions.uses(name)) {
      prompt.append("\n\n").append(text);
    }
  }
  return with_signals_quoted(printable(prompt));
}

Variables task_variables(const Task& task) {
  return {{"task", describe_task(task, "Task")}, {"task_id", task.id}, {"task_title", task.title}};
}

std::string describe_task(const Task& task, std::string_view heading) {
  std::string text = fmt::format("# {} {}: {}\n\n", heading, task.id, task.title);
  if (!trim(task.details).empty()) {
    text.append(trim(task.details)).append("\n\n");
  }
  return text + section("Acceptance criteria", bullets(task.criteria))
         + section("Files that it is expected to change", bullets(task.files));
}

std::string checks_section(const std::vector<Check>& checks) {
  Strings commands;
  for (const Check& check : checks) {
    commands.push_back(check.command);
  }
  if (commands.empty()) {
    return section("Checks",
                   "The runner has no checks for this project, so nothing will catch a mistake after you. "
                   "Prove your work by running it.");
  }
  return section("Checks", "The runner will run these in the project's root, and they must pass:\n\n"
                               + fenced(join(commands, "\n")));
}

std::string bullets(const Strings& items) { return items.empty() ? "" : "- " + join(items, "\n- "); }

std::string section(std::string_view title, std::string_view body) {
  return trim(body).empty() ? "" : fmt::format("## {}\n\n{}\n\n", title, trim(body));
}

std::string fenced(std::string_view text) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) {
    fence += fence;
  }
  return fmt::format("{0}\n{1}\n{0}\n", fence, trim(text));
}

}  // namespace ralph
