#include "cli/options/table.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "system/text.hpp"

namespace ralph {
namespace {

using enum Option::Type;
using enum Option::Scope;

constexpr std::string_view k_asks_agents = "run plan demo doctor";
constexpr std::string_view k_reads_tasks = "run tasks doctor undo";

// The commands that are `run` for some tasks only. They take its options, but for these.
const std::map<std::string_view, Strings> k_kinds_of_run{{"retry", {"init"}}, {"merge", {"init", "watch", "interval"}}};

// Not negative, and small enough for any clock.
std::optional<double> parse_number(std::string_view digits) {
  double number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, std::chars_format::fixed);
  return error == std::errc() && end == digits.end() && number >= 0 && number <= 1e9 ? std::optional(number)
                                                                                     : std::nullopt;
}

// clang-format off
const std::vector<OptionGroup> k_groups{
  {"Engine", {
    {"engine", text, "NAME", "The agent to use; --NAME works too (default: the first one installed)", k_asks_agents, anywhere, 't', "tool"},
    {"model", text, "MODEL", "The model (default: the engine's own)", k_asks_agents},
    {"command", text, "CMD", "The program for the engines `command` and `acp`", k_asks_agents},
    {"fallback", list, "NAME[:MODEL],...", "Engines that take over while the first is limited or down"},
    {"escalate", text, "NAME[:MODEL]", "The engine for a task's later attempts"},
    {"multi-agent", flag, "", "Give the agent an explorer, a planner, a reviewer and a test runner"},
    {"roles", map, "", "NAME[:MODEL] for each role that should not use the run's engine", "", file},
    {"plugins", map, "", "Each plugin's own settings, by its name", "", file},
    {"plugin-dir", list, "DIR", "Look for plugins here first", "*", personal},
  }},
  {"Tasks", {
    {"prd", path, "FILE", "The task file (default: found in the usual places)", k_reads_tasks, anywhere, 0, "yaml"},
    {"source", text, "NAME", "The task source (default: by the file's extension)", "run tasks doctor undo init", anywhere, 's'},
    {"github", text, "OWNER/REPO", "Take the tasks from that repository's open issues", k_reads_tasks},
    {"github-label", text, "LABEL", "Only those with this label", k_reads_tasks},
    {"task", list, "ID", "Do only this task; repeatable", "run", command_line},
    {"prompt", path, "FILE", "Instructions to use in place of the built-in ones"},
    {"consolidate", flag, "", "Merge new notes into AGENTS.md when the backlog is finished (default: true)", "", file},
  }},
  {"Checks", {
    {"check", list, "CMD", "A command that must pass; repeatable (default: detected)", "run doctor", command_line},
    {"checks", map, "", "Commands that must pass, by name", "", file},
    {"no-tests", flag, "", "Leave out the checks with \"test\" in their name, and ask for no tests"},
    {"no-lint", flag, "", "Leave out the checks with \"lint\" in their name"},
    {"fast", flag, "", "Both of these"},
    {"review", flag, "", "Have a fresh agent judge each task's work before it lands"},
    {"serial-checks", flag, "", "Never run two checks at once"},
    {"protect", list, "GLOB", "Paths that agents may not change; repeatable"},
    {"allow-commit", list, "GLOB", "Paths that may be committed though they look secret or huge; repeatable"},
  }},
  {"Limits", {
    {"max-iterations", count, "N|auto", "Agent runs on tasks; 0 for no limit (default auto: open tasks + 30%, at least 20)", "run", anywhere, 'm', "max"},
    {"max-retries", count, "N", "Further attempts at a task after the first (default: 2)"},
    {"retry-delay", seconds, "TIME", "The pause before a retry (default: 5s)"},
    {"timeout", seconds, "TIME", "For one agent run (default: 1h)", "run plan"},
    {"idle-timeout", seconds, "TIME", "For an agent that prints nothing (default: 15m; none for `command`)", "run plan"},
    {"check-timeout", seconds, "TIME", "For one check, hook or setup command (default: 30m)"},
    {"max-time", seconds, "TIME", "For the whole run"},
    {"max-cost", dollars, "USD", "For the whole run", "run plan"},
    {"max-task-cost", dollars, "USD", "For one task, with its retries and reviews"},
  }},
  {"Git", {
    {"parallel", flag, "", "Run several agents at once, each in a worktree", "run demo"},
    {"max-parallel", count, "N", "How many; implies --parallel on the command line (default: 3)", "run demo"},
    {"worktree", flag, "", "Work in a worktree even if the checkout is clean"},
    {"no-worktree", flag, "", "Work in this checkout, or refuse"},
    {"feature", text, "NAME", "Run on the branch ralph/NAME, in a folder of its own beside this one", "run", command_line},
    {"base-branch", text, "BRANCH", "The branch to start from (default: the current one)"},
    {"branch-per-task", flag, "", "Leave each task on a branch of its own, ralph/TITLE"},
    {"commit-message", text, "TEXT", "The subject of a task's commit (default: feat: {{id}} - {{title}})"},
    {"setup", text, "CMD", "Installs dependencies in a worktree (default: detected from lock files)"},
  }},
  {"Remote", {
    {"shared", flag, "", "Share the backlog with other workers through the git remote, and push what lands"},
    {"stale-seconds", seconds, "TIME", "When a silent worker's task is taken over (default: 10m, or STALE_SECONDS)"},
    {"create-pr", flag, "", "Push each task on a branch of its own, and open a pull request"},
    {"draft-pr", flag, "", "The same, as a draft"},
    {"auto-merge", flag, "", "The same, and merge it when its CI is green"},
    {"ci-grace", seconds, "TIME", "For CI to appear after a push (default: 3m)"},
    {"ci-timeout", seconds, "TIME", "For CI to end (default: 1h)"},
    {"ci-interval", seconds, "TIME", "Between looks at CI (default: 15s)"},
  }},
  {"Confinement", {
    {"no-sandbox", flag, "", "Let agents and checks write anywhere that you can", k_asks_agents, personal},
    {"sandbox-writable", list, "PATH", "Another path that they may write to; repeatable", k_asks_agents, personal},
  }},
  {"Services", {
    {"services", map, "", "Commands that run beside the loop, such as a dev server, by name", "", file},
    {"browser", flag, "", "Give agents a headless browser"},
    {"browser-visible", flag, "", "The same, in a window"},
  }},
  {"Notifications", {
    {"notify", list, "NAME", "The notifiers to use", "", personal_file},
    {"test-notifiers", flag, "", "Send a test through each notifier", "doctor", command_line, 0, "notify"},
    {"notify-events", list, "TYPE", "The events to send (default: the end, failures, and long waits)", "", file},
  }},
  {"Modes", {
    {"dry-run", flag, "", "Show what would be done, and change nothing", "run clean", command_line},
    {"watch", flag, "", "Keep looking for tasks; limits apply to each batch", "run", command_line, 'w'},
    {"interval", seconds, "TIME", "Between looks (default: 60s)", "run", anywhere, 'i'},
    {"actions", flag, "", "Write a GitHub Actions workflow whose workers share the backlog", "init", command_line},
    {"workers", count, "N", "How many (default: 3)", "init", command_line},
    {"init", flag, "", "The same as `ralph init --source github`", "run", command_line},
    {"commands", flag, "", "Install slash commands for Claude Code", "init", command_line},
    {"graph", flag, "", "Print the dependencies as a Mermaid graph", "tasks", command_line},
    {"save", flag, "", "Also write the report as Markdown: to FILE, or into the run's folder", "status", command_line},
    {"follow", flag, "", "Go on printing until the run, or the task, has ended", "logs", command_line, 'f'},
    {"port", count, "N", "The port to listen on (default: any free one)", "serve", command_line},
    {"now", flag, "", "Do not wait for the running tasks; their work is kept", "stop", command_line},
    {"yes", flag, "", "Ask nothing", "clean plan", command_line, 'y'},
    {"verbose", flag, "", "Show what agents say and do", "run plan demo logs", anywhere, 'v'},
    {"json", flag, "", "Print JSON alone on standard output", "run tasks status plugins", command_line},
    {"help", flag, "", "Show help", "*", command_line, 'h'},
    {"version", flag, "", "Show the version", "*", command_line},
  }},
};
// clang-format on

}  // namespace

const std::vector<OptionGroup>& option_groups() { return k_groups; }

std::string Option::key() const {
  std::string with_underscores(name);
  std::ranges::replace(with_underscores, '-', '_');
  return with_underscores;
}

bool Option::is_for(std::string_view command) const {
  const std::vector<std::string_view> takers = split(commands, ' ');
  const auto kind = k_kinds_of_run.find(command);
  const bool is_as_for_run = kind != k_kinds_of_run.end() && !contains(kind->second, name);
  return commands == "*" || std::ranges::count(takers, is_as_for_run ? "run" : command) > 0;
}

const Option* find_option(std::string_view key) {
  for (const OptionGroup& group : option_groups()) {
    for (const Option& option : group.options) {
      if (option.key() == key) {
        return &option;
      }
    }
  }
  return nullptr;
}

std::optional<bool> parse_flag(std::string_view word) {
  const bool is_true = contains({"true", "yes", "on"}, lower_case(word));
  return is_true || contains({"false", "no", "off"}, lower_case(word)) ? std::optional(is_true) : std::nullopt;
}

std::optional<double> parse_seconds(std::string_view time) {
  const size_t unit = time.empty() ? std::string_view::npos : std::string_view("smhd").find(time.back());
  if (unit == std::string_view::npos) {
    return parse_number(time);
  }
  const std::optional<double> number = parse_number(trim(time.substr(0, time.size() - 1)));
  const double total = number.value_or(0) * std::array{1, 60, 3600, 86400}.at(unit);
  return number && total <= 1e9 ? std::optional(total) : std::nullopt;
}

std::optional<double> parse_dollars(std::string_view amount) {
  const std::optional<double> number = parse_number(amount.substr(amount.starts_with('$') ? 1 : 0));
  return number > 0 ? number : std::nullopt;
}

std::optional<size_t> parse_count(std::string_view digits) {
  const std::optional<double> number = digits.find('.') == std::string_view::npos ? parse_number(digits) : std::nullopt;
  return number ? std::optional(static_cast<size_t>(*number)) : std::nullopt;
}

void check_value(const Option& option, const std::string& value) {
  const auto expect = [&](bool is_valid, std::string_view what) {
    if (!is_valid) {
      fail("needs {}, not `{}`", what, one_line(value, 60));
    }
  };
  const bool takes_auto = option.value.ends_with("|auto");
  switch (option.type) {
  case flag:
    return expect(parse_flag(value).has_value(), "true or false");
  case count:
    return expect(parse_count(value) || (takes_auto && value == "auto"),
                  takes_auto ? "a whole number or `auto`" : "a whole number");
  case seconds:
    return expect(parse_seconds(value).has_value(), "a time such as 90, 90s, 15m or 2h");
  case dollars:
    return expect(parse_dollars(value).has_value(), "an amount of dollars above zero, such as 2.50");
  default:
    return;
  }
}

}  // namespace ralph
