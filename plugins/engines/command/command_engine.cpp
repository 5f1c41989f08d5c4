#include <algorithm>
#include <ralph/cli_engine.hpp>
#include <ralph/words.hpp>

namespace ralph {
namespace {

constexpr size_t k_argument_limit = 128 * 1024;  // Linux's, counting the closing NUL.
constexpr size_t k_message_length = 256 * 1024;

// In one pass, so that a placeholder in the prompt stays text.
std::string substitute(std::string_view word, const Request& request) {
  const std::pair<std::string_view, std::string_view> placeholders[] = {
      {"{prompt}", request.prompt}, {"{prompt_file}", request.prompt_file}, {"{model}", request.model}};
  std::string result;
  while (!word.empty()) {
    const auto* found = std::find_if(std::begin(placeholders), std::end(placeholders),
                                     [&](const auto& placeholder) { return word.starts_with(placeholder.first); });
    const bool literal = found == std::end(placeholders);
    result += literal ? word.substr(0, 1) : found->second;
    word.remove_prefix(literal ? 1 : found->first.size());
  }
  return result;
}

bool mentions(const Strings& words, std::string_view text) {
  return std::any_of(words.begin(), words.end(),
                     [&](const std::string& word) { return word.find(text) != std::string::npos; });
}

bool fits_in_an_argument(const std::string& word) {
  return word.size() < k_argument_limit && word.find('\0') == std::string::npos;
}

class TextParser final : public Parser {
public:
  void line(std::string_view text, Session& session) override {
    session.text(text);
    m_output.add(text.substr(0, k_message_length));
  }

  Outcome outcome(const Exit& exit) override {
    if (exit.status == 0) {
      return Outcome::finished(m_output.text());
    }
    return Outcome::failed("the agent exited with status " + std::to_string(exit.status)
                           + (exit.errors.empty() ? "" : ": " + exit.errors));
  }

private:
  Tail m_output{k_message_length};
};

class CommandEngine final : public CliEngine {
public:
  static PluginInfo plugin_info() {
    return {
        .name = "command",
        .version = RALPH_VERSION,
        .description = "Any program that takes a prompt",
        .settings = {{"command", "The program and its arguments, which may hold {prompt}, {prompt_file}, {model}"}}};
  }

  static EngineInfo engine_info() { return {.flags = RALPH_ENGINE_QUIET | RALPH_ENGINE_ANY_AGENT}; }

  explicit CommandEngine(const Settings& settings) : m_words(split_words(settings.get("command"))) {
    if (m_words.empty()) {
      throw Error("it has no program to run; name one with --command \"my-agent --flag\"");
    }
  }

  Outcome run(const Request& request, Session& session) const override {
    if (request.model.empty() && mentions(words(request), "{model}")) {
      return Outcome::needs_person("the command has {model}, but no model is set", "choose one with --model");
    }
    const Strings argv = command(request).argv;
    if (!std::all_of(argv.begin(), argv.end(), fits_in_an_argument)) {
      return Outcome::needs_person("the prompt cannot be passed as one argument, which holds up to 128 KiB of text",
                                   "put {prompt_file} in the command instead of {prompt}, or read standard input");
    }
    return CliEngine::run(request, session);
  }

  Command command(const Request& request) const override {
    Strings argv = words(request);
    const bool in_arguments = mentions(argv, "{prompt}") || mentions(argv, "{prompt_file}");
    for (std::string& word : argv) {
      word = substitute(word, request);
    }
    return {.argv = std::move(argv), .input = in_arguments ? "" : request.prompt};
  }

  std::unique_ptr<Parser> parser(const Request& /*request*/) const override { return std::make_unique<TextParser>(); }

private:
  Strings words(const Request& request) const {
    Strings all = m_words;
    all.insert(all.end(), request.arguments.begin(), request.arguments.end());
    return all;
  }

  Strings m_words;
};

}  // namespace
}  // namespace ralph

RALPH_EXPORT_PLUGIN(ralph::CommandEngine);
