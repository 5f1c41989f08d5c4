#include "vocabulary.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "text.hpp"

namespace ralph::sources {
namespace {

// Gives folded words a meaning.
template <class Meaning>
class Glossary {
public:
  Glossary(std::initializer_list<std::pair<Meaning, std::string_view>> rows) {
    for (const auto& [meaning, words] : rows) {
      for (const std::string_view word : split(words, " ")) {
        m_meanings.emplace(word, meaning);
      }
    }
  }

  std::optional<Meaning> operator()(std::string_view text) const {
    const auto found = m_meanings.find(fold(text));
    return found == m_meanings.end() ? std::nullopt : std::optional(found->second);
  }

private:
  std::unordered_map<std::string_view, Meaning> m_meanings;
};

std::optional<double> priority_from(std::string_view value) {
  static const Glossary<double> words{{0, "critical urgent blocker highest"},
                                      {1, "high must musthave"},
                                      {2, "medium med normal should shouldhave"},
                                      {3, "low could couldhave"},
                                      {4, "lowest nicetohave"}};
  if (const auto number = take_number(value)) {
    return number;
  }
  std::string_view rest = skip(skip_decoration(value), "pP");
  const auto number = take_number(rest);
  return number ? number : words(before_remark(value));
}

std::optional<double> size_from(std::string_view value) {
  static const Glossary<double> words{{0.5, "xs tiny trivial extrasmall"},
                                      {1, "s small"},
                                      {2, "m medium"},
                                      {4, "l large big"},
                                      {8, "xl xxl huge extralarge"}};
  static const Glossary<double> hours_in{
      {1.0 / 60, "m min mins minute minutes"}, {8, "d day days"}, {40, "w week weeks"}};
  value = skip(value, "~");
  const auto number = take_number(value);
  if (!number) {
    return words(before_remark(value));
  }
  const double size = *number * hours_in(skip(value, "-0123456789")).value_or(1);
  return size > 0 && size < 1e9 ? std::optional(size) : std::nullopt;
}

// "Model: User" and "Engine: InnoDB" are about the product.
bool names_an_agent(std::string_view value) {
  return !value.empty() && value.find_first_of(k_blanks) == std::string_view::npos
         && (is_lower(value[0]) || value.find_first_of("/:-") != std::string_view::npos);
}

std::string in_case_of(std::string_view model, std::string_view word) {
  std::string result(word);
  const bool capitals = model.size() > 1 && std::none_of(model.begin(), model.end(), is_lower);
  for (size_t i = 0; i < result.size() && !model.empty() && is_upper(model[0]) && (i == 0 || capitals); ++i) {
    result[i] = is_lower(result[i]) ? static_cast<char>(result[i] - 'a' + 'A') : result[i];
  }
  return result;
}

std::string_view open_or_done_word(bool done, std::string_view replaced, Field field) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 11> k_opposites{{{"false", "true"},
                                                                                       {"no", "yes"},
                                                                                       {"n", "y"},
                                                                                       {"off", "on"},
                                                                                       {"0", "1"},
                                                                                       {"open", "done"},
                                                                                       {"todo", "done"},
                                                                                       {"pending", "done"},
                                                                                       {"pending", "completed"},
                                                                                       {"incomplete", "complete"},
                                                                                       {"failing", "passing"}}};
  const std::string folded = fold(replaced);
  for (const auto& [open_word, done_word] : k_opposites) {
    if (folded == open_word || folded == done_word) {
      return done ? done_word : open_word;
    }
  }
  if (field == Field::status) {
    return done ? "done" : "open";
  }
  return done ? "true" : "false";
}

bool has_prose_word(std::string_view line) {
  constexpr std::string_view k_prose =
      "the that should must is are sure passes succeeds works returns shows exits prints manually when and with";
  const auto words = split(line.substr(0, line.find_first_of("\"'#")), " ");
  return words.size() > 1 && words[0] != "echo"
         && std::any_of(words.begin(), words.end(), [&](std::string_view word) { return is_among(word, k_prose); });
}

bool reads_as_command(std::string_view text) {
  constexpr std::string_view k_programs =
      "bash bazel biome black buf bun bundle bunx cabal cargo cat cd clang cmake cmp composer ctest curl dart deno "
      "diff "
      "docker dotnet dune echo eslint exit false flake8 flutter ginkgo git go golangci-lint gradle grep hatch helm "
      "jest "
      "just lein ls mage make meson mise mix mocha mvn mypy ninja node nox npm npx nx pdm perl php phpunit pipenv "
      "playwright pnpm poetry pre-commit prettier pylint pyright pytest python python3 rails rake Rscript rspec "
      "rubocop "
      "ruby ruff sbt sh shellcheck sleep stack swift task terraform test touch tox true tsc turbo uv uvx vitest "
      "vue-tsc "
      "xcodebuild yarn zig";
  const std::string_view line = text.substr(0, text.find('\n'));
  const std::string_view program = line.substr(0, line.find(' '));
  if (program.empty() || line.find("://") < program.size() || program.ends_with(':')) {
    return false;
  }
  const auto has = [](std::string_view whole, std::initializer_list<std::string_view> parts) {
    return std::any_of(parts.begin(), parts.end(),
                       [&](std::string_view part) { return whole.find(part) < whole.size(); });
  };
  const bool starts_surely = is_among(program, k_programs) || is_among(program, "[ [[ ! {") || program[0] == '/'
                             || has(program, {"=", "./", "bin/", "scripts/", ".sh", "$", "(cd", "#!"});
  if (!starts_surely && !is_lower(program[0])) {
    return false;
  }
  if (has(text, {" | ", "||", "&&", "$(", "; do", "; then"})) {
    return true;
  }
  const bool has_option = has(line, {" -"}) && !has(line, {" - ", " -> "});
  // A check that is wrongly run fails for all to see, while one that is wrongly skipped lets bad work land. So a few
  // plain words are taken for a program that is not listed above, unless the first is English.
  constexpr std::string_view k_english =
      "a all an app browser build check click code confirm e2e ensure existing inspect integration lint load look "
      "looks "
      "manual new no none open page review run see smoke tests typecheck unit validate verify visit visual";
  const bool is_terse =
      split(line, " ").size() <= 3 && !line.ends_with('.') && !has(program, {"/"}) && !is_among(program, k_english);
  return (starts_surely || has_option || is_terse || (line == program && has(program, {"/"}))) && !has_prose_word(line);
}

}  // namespace

std::string_view before_remark(std::string_view value) {
  value = skip_decoration(value);
  return value.substr(0, std::min({value.find_first_of("(,;:.|0123456789", 1), value.find(" - "), value.find("—")}));
}

Field field_named(std::string_view key) {
  static const Glossary<Field> fields{
      {Field::id, "id taskid storyid featureid"},
      {Field::title, "title name task summary subject story feature requirement text content"},
      {Field::description, "description desc details detail body prompt instructions"},
      {Field::criteria, "acceptancecriteria acceptance criteria successcriteria definitionofdone donewhen"},
      {Field::dependencies, "dependencies dependency deps"},
      {Field::blockers, "dependson depends blockedby"},
      {Field::priority, "priority prio"},
      {Field::group, "parallelgroup"},
      {Field::phase, "phase"},
      {Field::size,
       "size estimate effort points storypoints estimatedscope estimatedeffort estimatedtime estimatedhours"},
      {Field::verify, "verify verifycommand verifycommands testcommand testcommands"},
      {Field::files, "files file filestomodify filestocreate filestochange fileslikelytouched"},
      {Field::engine, "engine"},
      {Field::model, "model"},
      {Field::status, "status state"},
      {Field::done_flag, "passes passed passing completed complete done finished implemented isdone iscompleted"},
      {Field::cancelled_flag, "cancelled canceled skipped skip"},
      {Field::optional_flag, "optional"},
      {Field::started_at, "startedat"},
      {Field::finished_at, "completedat finishedat"},
      {Field::stale_count, "stalecount"},
      {Field::branch, "branchname"},
      {Field::gates, "qualitygates validationcommands"}};
  return fields(key).value_or(Field::other);
}

bool set_field(Task& task, Field field, std::string_view value) {
  value = trim(value);
  switch (field) {
  case Field::priority:
    task.priority = priority_from(value);
    return task.priority.has_value();
  case Field::group:
    task.group = take_number(value);
    return task.group.has_value();
  case Field::size:
    if (const auto size = size_from(value)) {
      task.length = *size;
      return true;
    }
    return false;
  case Field::engine:
  case Field::model:
    if (!names_an_agent(value)) {
      return false;
    }
    (field == Field::engine ? task.engine : task.model) = value;
    return true;
  default:
    return false;
  }
}

std::optional<TaskState> state_named(std::string_view word) {
  static const Glossary<TaskState> states{
      {TaskState::open,
       "false no n off 0 open todo pending notstarted unstarted notdone incomplete new ready planned backlog queued "
       "draft proposed approved waiting blocked failed failing fail error reopened notimplemented"},
      {TaskState::started,
       "inprogress started doing wip active running ongoing working partial review inreview needsreview testing"},
      {TaskState::done,
       "true yes y on 1 x done completed complete passes passed passing pass finished closed resolved fixed "
       "implemented verified merged shipped success"},
      {TaskState::cancelled,
       "cancelled canceled skipped skip wontdo wontfix dropped abandoned obsolete removed rejected duplicate "
       "superseded"},
      {TaskState::optional, "optional deferred postponed onhold paused later someday icebox"}};
  if (is_among(trim(word), "✅ ✓ ✔ ✔️")) {
    return TaskState::done;
  }
  const auto state = states(word);
  return state || word.empty() || is_digit(word[0]) ? state : states(before_remark(word));
}

bool is_plain_state_word(std::string_view word) {
  const bool unadorned =
      std::all_of(word.begin(), word.end(), [](char c) { return is_letter(c) || c == ' ' || c == '_' || c == '-'; });
  return unadorned && !word.empty() && is_letter(word[0])
         && is_among(fold(word),
                     "open todo pending notstarted incomplete failing inprogress started doing done completed complete "
                     "passes passed passing finished closed implemented cancelled canceled skipped optional deferred");
}

std::string state_word(TaskState state, std::string_view replaced, Field field) {
  switch (state) {
  case TaskState::started:
    return "in_progress";
  case TaskState::cancelled:
    return "cancelled";
  case TaskState::optional:
    return "optional";
  default:
    return in_case_of(replaced, open_or_done_word(state == TaskState::done, replaced, field));
  }
}

std::string unknown_state(std::string_view key, std::string_view word) {
  return quote(key) + " is " + quote(word) + ", which does not say whether the task is finished; write "
         + (field_named(key) == Field::status ? "open, in_progress, done, cancelled or optional" : "true or false");
}

bool means_nothing(std::string_view value) {
  const std::string folded = fold(before_remark(value));
  return folded.empty() || is_among(folded, "none na nothing null nil nodependencies");
}

std::string_view as_command(std::string_view text) {
  text = trim(text);
  if (text.starts_with('`')) {
    return text.find('`', 1) == text.size() - 1 ? trim(text.substr(1, text.size() - 2)) : text.substr(0, 0);
  }
  return reads_as_command(text) ? text : text.substr(0, 0);
}

}  // namespace ralph::sources
