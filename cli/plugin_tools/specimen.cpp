#include "cli/plugin_tools/specimen.hpp"

#include <algorithm>

namespace ralph {
namespace {

constexpr std::string_view k_past_the_loan = "<past the end of a ralph_text>";
constexpr char k_taken_back = '\x1e';

bool declares_setting(const ralph_plugin& entry, std::string_view key) {
  return std::ranges::any_of(std::span(entry.settings, entry.setting_count), [&](const ralph_setting_info& setting) {
    return abi::view(setting.key) == key.substr(0, key.find('.'));
  });
}

}  // namespace

const ralph_plugin& entry_on_trial(const Candidate& candidate) {
  try {
    return load_entry(candidate.file);
  } catch (const Error& error) {
    end_trial({Verdict::Kind::failed, error.what() + std::string(".")});
  }
}

std::string received(ralph_text text, std::string_view what) {
  demand(text.data != nullptr || text.length == 0, "{} is NULL, but has a length.", what);
  std::string copy = abi::copy(text);
  demand(copy.find(k_past_the_loan) == std::string::npos,
         "{} has bytes from past the end of a ralph_text. Such text does not end in NUL; use its length.", what);
  demand(copy.find(std::string(4, k_taken_back)) == std::string::npos,
         "{} comes from memory that was lent for an earlier call only. Copy what you want to keep.", what);
  return copy;
}

Strings received(ralph_texts texts, std::string_view what) {
  demand(texts.items != nullptr || texts.count == 0, "{} is NULL, but has a count.", what);
  Strings copies;
  for (const ralph_text& text : std::span(texts.items, texts.count)) {
    copies.push_back(received(text, what));
  }
  return copies;
}

Loan::Loan(std::string_view text) : m_bytes(std::string(text).append(k_past_the_loan)), m_length(text.size()) {}

void Loan::take_back() { std::fill_n(m_bytes.begin(), m_length, k_taken_back); }

std::optional<std::string> refusal_of(std::string_view function, const std::function<bool(const ralph_error*)>& call) {
  std::string message;
  const ralph_error error{&message, [](void* context, ralph_text text, uint32_t /*line*/) {
                            *static_cast<std::string*>(context) = received(text, "its error");
                          }};
  if (call(&error)) {
    return std::nullopt;
  }
  demand(!message.empty(), "`{}` failed without saying why. Set `error` to what is wrong and how to fix it.", function);
  return message;
}

Specimen::Specimen(const Candidate& candidate)
    : m_entry(entry_on_trial(candidate)),
      m_host{.size = sizeof(ralph_host),
             .context = this,
             .warn = [](void* /*self*/, ralph_text message) { received(message, "a warning"); },
             .run_program = pretend_to_run,
             .stopping = [](void* self) -> bool { return static_cast<Specimen*>(self)->m_stopping; },
             .extension = [](void* /*self*/, const char* /*id*/) -> const void* { return nullptr; }} {
  std::vector<ralph_setting> lent;
  m_settings.reserve(2 * candidate.settings.entries.size());
  for (const auto& [key, value] : candidate.settings.entries) {
    if (declares_setting(m_entry, key)) {
      lent.push_back({m_settings.emplace_back(key).text(), m_settings.emplace_back(value).text()});
    }
  }
  const std::optional<std::string> refusal = refusal_of("create", [&](const ralph_error* error) {
    m_instance = m_entry.create(&m_host, lent.data(), lent.size(), error);
    return m_instance != nullptr;
  });
  if (refusal) {
    end_trial({Verdict::Kind::skipped,
               fmt::format("`create` said: {}\nThat is no fault. To test the rest, give it what it needs under "
                           "`plugins.{}` in your own settings file.",
                           one_line(*refusal, 400), candidate.file.name)});
  }
  std::ranges::for_each(m_settings, &Loan::take_back);
}

int32_t Specimen::pretend_to_run(void* self, ralph_texts argv, ralph_text input, double /*timeout_seconds*/,
                                 const ralph_output* output) {
  examine_argv(received(argv, "the `argv` for `run_program`"));
  received(input, "the input for `run_program`");
  demand(output != nullptr && output->write != nullptr, "it gave `run_program` no `output`, which is mandatory.");
  return static_cast<Specimen*>(self)->m_program_status;
}

void examine_argv(const Strings& argv) {
  demand(!argv.empty() && !argv[0].empty(), "it asked to run a command that names no program.");
  const bool is_script = argv.size() > 2
                         && contains({"sh", "bash", "dash", "zsh"}, fs::path(argv[0]).filename().string())
                         && argv[1].starts_with('-') && argv[1].ends_with('c');
  demand(!is_script || argv[2].find(k_shell_bait) == std::string::npos,
         "it pasted text from a task into a shell script, which would run it. Pass text as input, or as an argument.");
}

}  // namespace ralph
