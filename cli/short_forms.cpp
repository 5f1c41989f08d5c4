#include "cli/short_forms.hpp"

#include <algorithm>
#include <ralph/words.hpp>

#include "cli/commands/commands.hpp"
#include "cli/options/old_spellings.hpp"
#include "system/environment.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

bool is_iterations(const std::string& word) { return word == "auto" || parse_count(word); }

// `auto` is also how one gets to the word after it, so it gives way to the option.
void take_word_as(Config& config, std::string option, const std::string& word) {
  if (config.layer_of(option) != Config::Layer::command_line) {
    config.set(option, word);
  } else if (const std::string given = config.text(option); word != given && word != "auto") {
    std::ranges::replace(option, '_', '-');
    fail("`{}` contradicts --{} {}. Leave one of them out.", one_line(word, 60), option, one_line(given, 60));
  }
}

void take_agent_command(App& app, const std::string& line) {
  const Strings argv = split_words(line);
  const std::string program = argv.empty() ? "" : argv[0];
  for (const Descriptor* engine : app.plugins().catalog().all(PluginKind::engine)) {
    if (contains(engine->engine.programs, fs::path(program).filename().string())) {
      app.config().set("engine", engine->name);
      app.config().set(k_agent_line, line);
      return;
    }
  }
  // A slip of the finger must not make `stat` or `test` the agent.
  const std::string hint = equivalent_of(line).value_or(suggestion(line, command_names()));
  if (!find_program(program) || (!hint.empty() && line.find_first_of(" /") == std::string::npos)) {
    fail("`{}` is not a command of ralph{}.{} See `ralph help`.", one_line(line, 60),
         find_program(program) ? "" : ", nor a program on PATH", hint);
  }
  app.config().set("engine", "command");
  app.config().set("command", line);
}

// Agents start in the root of a workspace, which may be a worktree and then has only what is committed.
void anchor_program(App& app, const std::string& option) {
  Strings argv =
      app.config().layer_of(option) == Config::Layer::command_line ? split_words(app.config().text(option)) : Strings();
  if (argv.empty() || argv[0].find('/') == std::string::npos || argv[0].starts_with('/') || !fs::exists(argv[0])) {
    return;
  }
  const Repository& repository = app.repository();
  const fs::path program = fs::absolute(argv[0]).lexically_normal();
  const fs::path name = program.lexically_relative(repository.root());
  const std::optional<std::string> head = repository.resolve("HEAD");
  const bool is_committed = head && is_within(program, repository.root()) && repository.has_file(*head, name);
  argv[0] = is_committed ? "." / name : program;
  app.config().set(option, shell_quoted(argv));
}

}  // namespace

void take_short_forms(App& app) {
  std::span<const std::string> words(app.words());
  if (!words.empty() && !is_iterations(words[0])) {
    take_agent_command(app, words[0]);
    words = words.subspan(1);
  }
  for (const char* option : {"max_iterations", "feature"}) {
    if (!words.empty() && (option == std::string_view("feature") || is_iterations(words[0]))) {
      take_word_as(app.config(), option, words[0]);
      words = words.subspan(1);
    } else {
      break;
    }
  }
  if (!words.empty()) {
    fail("`{}` was not expected. Put an agent's command in one pair of quotes; see `ralph help`.",
         one_line(words[0], 60));
  }
  anchor_program(app, "command");
  anchor_program(app, k_agent_line);
}

}  // namespace ralph
