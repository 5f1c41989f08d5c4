#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>

#include "cli/options/config.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr size_t k_largest_settings_file = 1U << 20U;
constexpr size_t k_most_values = 10'000;  // Aliases can make a small file hold any number.
constexpr size_t k_longest_key = 300;     // And make a map hold itself.

Strings setting_keys() {
  Strings keys;
  for (const OptionGroup& group : option_groups()) {
    for (const Option& option : group.options) {
      if (option.scope != Option::Scope::command_line) {
        keys.push_back(option.key());
      }
    }
  }
  return keys;
}

class SettingsReader {
public:
  SettingsReader(const std::string& name, std::string_view text, Config::Layer layer, Config& config)
      : m_name(name), m_text(text), m_layer(layer), m_config(config) {}

  void read(const YAML::Node& root) {
    if (!root.IsMap() && !root.IsNull()) {
      fail("{}: settings are `key: value` lines, such as `max_retries: 1`", place_of(root));
    }
    require_distinct_keys(root);
    for (const auto& pair : root) {
      const Option& option = option_for(pair.first);
      if (!pair.second.IsNull()) {
        m_config.declare(option.key(), m_layer);
        read_option(option, pair.first, pair.second);
      }
    }
  }

private:
  std::string place_of(const YAML::Node& node) const { return fmt::format("{}:{}", m_name, node.Mark().line + 1); }

  void require_distinct_keys(const YAML::Node& map) const {
    std::set<std::string> seen;
    for (const auto& pair : map) {
      if (!seen.insert(pair.first.Scalar()).second) {
        fail("{}: `{}` is given twice. Keep one.", place_of(pair.first), one_line(pair.first.Scalar(), 60));
      }
    }
  }

  const Option& option_for(const YAML::Node& key) const {
    const std::string name = one_line(key.Scalar(), 60);
    const Option* option = find_option(name);
    if (option == nullptr || option->scope == Option::Scope::command_line) {
      fail("{}: there is no setting `{}`.{} `ralph help settings` lists them.", place_of(key), name,
           suggestion(name, setting_keys()));
    }
    const bool is_personal = option->scope == Option::Scope::personal || option->scope == Option::Scope::personal_file;
    if (is_personal && m_layer == Config::Layer::project_file) {
      fail("{}: a repository may not set `{}`. Move it to ~/.config/ralph/config.yaml.", place_of(key), name);
    }
    return *option;
  }

  void read_option(const Option& option, const YAML::Node& key, const YAML::Node& value) {
    const bool is_map = option.type == Option::Type::map;
    const bool is_list = option.type == Option::Type::list;
    if (is_map != value.IsMap() || (value.IsSequence() && !is_list)) {
      fail("{}: `{}` needs {}. {}.", place_of(key), option.key(),
           is_map    ? "`name: value` lines indented below it"
           : is_list ? "a value or a list"
                     : "a single value (quote it if it starts with a bracket)",
           option.help);
    }
    flatten(option, "", value);
  }

  void flatten(const Option& option, const std::string& key, const YAML::Node& node) {
    if (++m_values > k_most_values || key.size() > k_longest_key) {
      fail("{}: `{}` has too many values or is nested too deeply. Write it without aliases.", place_of(node),
           option.key());
    }
    if (node.IsMap() && option.type == Option::Type::map) {
      require_distinct_keys(node);
      for (const auto& pair : node) {
        flatten(option, (key.empty() ? "" : key + ".") + pair.first.Scalar(), pair.second);
      }
      return;
    }
    for (const YAML::Node& item :
         node.IsSequence() ? std::vector<YAML::Node>(node.begin(), node.end()) : std::vector{node}) {
      add(option, key, item);
    }
  }

  void add(const Option& option, const std::string& key, const YAML::Node& node) {
    const std::string name = option.key() + (key.empty() ? "" : "." + one_line(key, 60));
    if (!node.IsScalar() || ++m_values > k_most_values) {
      fail("{}: `{}` needs a plain value. Quote it if it has a colon or starts with a bracket.", place_of(node), name);
    }
    // YAML would read `! grep x` as a tag, and so drop the negation.
    if (const auto position = static_cast<size_t>(node.Mark().pos);
        position < m_text.size() && m_text[position] == '!') {
      fail("{}: the value of `{}` starts with `!`, which YAML would drop. Put it in quotes.", place_of(node), name);
    }
    try {
      check_value(option, node.Scalar());
    } catch (const Error& error) {
      fail("{}: `{}` {}", place_of(node), name, error.what());
    }
    m_config.add(option.key(), {key, node.Scalar(), place_of(node), m_layer});
  }

  const std::string& m_name;
  std::string_view m_text;
  Config::Layer m_layer;
  Config& m_config;
  size_t m_values = 0;
};

}  // namespace

void read_settings_file(const fs::path& file, const std::string& name, Config::Layer layer, Config& config) {
  std::string text = read_file(file, k_largest_settings_file + 1).value_or("");
  if (text.size() > k_largest_settings_file) {
    fail("{} is larger than 1 MB, the limit for settings", name);
  }
  text.erase(0, text.starts_with("\xEF\xBB\xBF") ? 3 : 0);  // The parser's positions do not count it.
  if (text.find('\n') == std::string::npos) {  // The parser takes no lone carriage return for the end of a line.
    std::ranges::replace(text, '\r', '\n');
  }
  if (const size_t bad = first_byte_not_text(text); bad != std::string::npos) {
    fail("{}:{}: this is not UTF-8 text. Save the file as UTF-8.", name, split(text.substr(0, bad + 1), '\n').size());
  }
  try {
    for (const YAML::Node& document : YAML::LoadAll(text)) {
      SettingsReader(name, text, layer, config).read(document);
    }
  } catch (const YAML::Exception& error) {
    fail(
        "{}:{}: this is not valid YAML: {}. Check its indentation (plain spaces, not tabs) and quotes, and that it has "
        "no code fence or no-break space.",
        name, error.mark.line + 1, error.msg);
  }
}

}  // namespace ralph
