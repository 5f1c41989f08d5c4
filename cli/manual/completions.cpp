// Turns the tables of commands and options into the function `table` of files/candidates.sh, and wraps that for a
// shell.
#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/manual/manual.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// What `table` prints for the keys that match a shell pattern.
struct TableEntry {
  std::string pattern;
  Strings lines;
};

bool is_literal(std::string_view word) { return !word.empty() && word[0] >= 'a' && word[0] <= 'z'; }

// What a word of the usage, such as `[N|auto]`, may be.
Strings candidates_for(std::string_view usage) {
  static const std::map<std::string_view, std::string_view> kinds{
      {"BRANCH", "branches"}, {"CMD", "programs"}, {"COMMAND", "commands"}, {"DIR", "folders"},
      {"FILE", "files"},      {"ID", "tasks"},     {"KIND", "kinds"},       {"NAME[:MODEL", "engines"},
      {"PATH", "files"},      {"SAMPLE", "files"}, {"TASK", "tasks"}};
  Strings lines;
  for (std::string_view word : split(usage, '|')) {
    word.remove_prefix(word.starts_with('[') ? 1 : 0);
    word = word.substr(0, word.find_first_of("]."));
    if (is_literal(word)) {
      lines.emplace_back(word);
    } else if (kinds.contains(word)) {
      lines.push_back(fmt::format("<{}>", kinds.at(word)));
    }
  }
  return lines;
}

// Never empty, which tells it from a flag.
Strings values_of(const Option& option) {
  if (option.name == "engine" || option.name == "source") {
    return {fmt::format("<{}s>", option.name)};
  }
  const Strings lines = candidates_for(option.value);
  return lines.empty() ? Strings{"<text>"} : lines;
}

Strings spellings_with_letter(const Option& option) {
  Strings spellings{fmt::format("--{}", option.name)};
  if (!option.alias.empty()) {
    spellings.push_back(fmt::format("--{}", option.alias));
  }
  if (option.letter != 0) {
    spellings.push_back({'-', option.letter});
  }
  return spellings;
}

void add_option_entries(const Option& option, std::vector<TableEntry>& table) {
  if (option.commands.empty() || option.type == Option::Type::flag) {
    return;
  }
  const auto pattern = [&](const std::string& prefix) {
    return prefix + join(spellings_with_letter(option), "|" + prefix);
  };
  table.push_back({pattern("value/"), values_of(option)});
  if (option.is_for("tasks")) {
    table.push_back({pattern("finds-tasks/"), {"yes"}});
  }
}

TableEntry options_entry(std::string_view command) {
  TableEntry entry{fmt::format("options/{}", command), {}};
  for (const OptionGroup& group : option_groups()) {
    for (const Option& option : group.options) {
      for (const std::string& spelling : option.is_for(command) ? spellings_with_letter(option) : Strings()) {
        entry.lines.push_back(fmt::format("{}\t{}", spelling, option.help));
      }
    }
  }
  if (find_option("engine")->is_for(command)) {
    entry.lines.emplace_back("<engine-flags>");
  }
  return entry;
}

// A usage that starts with a literal word is a choice of forms: "new KIND NAME|check FILE".
void add_word_entries(const Subcommand& command, std::vector<TableEntry>& table) {
  const bool has_forms = is_literal(command.arguments);
  TableEntry first{fmt::format("word/{}/0/*", command.name), {}};
  for (const std::string_view form : has_forms ? split(command.arguments, '|') : std::vector{command.arguments}) {
    const std::vector<std::string_view> words = split(form, ' ');
    for (size_t index = 0; index < words.size(); ++index) {
      if (index == 0) {
        first.lines = joined({first.lines, candidates_for(words[0])});
      } else {
        table.push_back({fmt::format("word/{}/{}/{}", command.name, index, has_forms ? words[0] : "*"),
                         candidates_for(words[index])});
      }
    }
  }
  table.push_back(first);
}

std::vector<TableEntry> completion_table() {
  std::vector<TableEntry> table;
  TableEntry commands{"commands", {}};
  for (const Subcommand& command : subcommands()) {
    commands.lines.push_back(fmt::format("{}\t{}", command.name, command.summary));
    table.push_back(options_entry(command.name));
    if (command.name != "run") {  // Its words are the short forms of other runners.
      add_word_entries(command, table);
    }
  }
  table.push_back(commands);
  TableEntry& kinds = table.emplace_back(TableEntry{"kinds", {}});
  for (const PluginKind kind : k_plugin_kinds) {
    kinds.lines.emplace_back(name_of(kind));
  }
  for (const OptionGroup& group : option_groups()) {
    for (const Option& option : group.options) {
      add_option_entries(option, table);
    }
  }
  return table;
}

std::string case_branches(const std::vector<TableEntry>& table) {
  std::string text;
  for (const TableEntry& entry : table) {
    if (!entry.lines.empty()) {
      text += fmt::format("\n  {}) printf '%s\\n' {} ;;", entry.pattern, shell_quoted({join(entry.lines, "\n")}));
    }
  }
  return text;
}

// Unlike other shells, fish reads backslashes within single quotes.
std::string fish_quoted(std::string_view text) {
  std::string quoted = "'";
  for (const char letter : text) {
    quoted.append(letter == '\'' || letter == '\\' ? "\\" : "").push_back(letter);
  }
  return quoted + "'";
}

}  // namespace

std::string completion_script(const fs::path& templates, std::string_view shell) {
  const std::string candidates = filled_in(templates / "candidates.sh", {{"table", case_branches(completion_table())}});
  return filled_in(templates / fmt::format("ralph.{}", shell),
                   {{"candidates", shell == "fish" ? fish_quoted(candidates) : shell_quoted({candidates})}});
}

}  // namespace ralph
