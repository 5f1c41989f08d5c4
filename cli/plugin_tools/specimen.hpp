// A plugin on trial, and the stand-ins for the host that every kind meets. For a trial's body only.
#pragma once

#include <atomic>

#include "cli/plugin_tools/trial.hpp"
#include "host/descriptor.hpp"

namespace ralph {

struct Candidate {
  Descriptor file;  // What its name promises. It has not been opened.
  Settings settings{};
  std::optional<std::string> sample{};  // A task file for a source; a recording of its agent for an engine.
};

// Fails the trial if the host would refuse the library.
const ralph_plugin& entry_on_trial(const Candidate& candidate);

// Copies what a plugin lends. Fails the trial if that is NULL with a length, or was read from beyond a Loan.
std::string received(ralph_text text, std::string_view what);
Strings received(ralph_texts texts, std::string_view what);

template <class Struct>
const Struct& received(const Struct* lent, std::string_view type) {
  demand(lent != nullptr && lent->size >= sizeof(Struct), "its {0} has the wrong `size`; set it to sizeof({0}).", type);
  return *lent;
}

// Text for a plugin. What follows it, and what replaces it when it is taken back, is recognised by `received`.
class Loan {
public:
  explicit Loan(std::string_view text);

  ralph_text text() const { return {m_length == 0 ? nullptr : m_bytes.data(), m_length}; }
  void take_back();

private:
  std::string m_bytes;
  size_t m_length;
};

// Makes a call that can fail. Returns the error, or nothing on success; fails the trial if an error is not explained.
std::optional<std::string> refusal_of(std::string_view function, const std::function<bool(const ralph_error*)>& call);

// An instance. If `create` refuses the settings, which is no fault, the trial is skipped.
class Specimen {
public:
  explicit Specimen(const Candidate& candidate);
  Specimen(const Specimen&) = delete;
  ~Specimen() { m_entry.destroy(m_instance); }

  void* instance() const { return m_instance; }

  template <class Functions>
  const Functions& functions() const {
    return *static_cast<const Functions*>(m_entry.functions);
  }

  // The host's `run_program` runs nothing, and answers with this.
  void set_program_status(int32_t status) { m_program_status = status; }
  void set_stopping() { m_stopping = true; }

private:
  static int32_t pretend_to_run(void* self, ralph_texts argv, ralph_text input, double timeout_seconds,
                                const ralph_output* output);

  const ralph_plugin& m_entry;
  ralph_host m_host;
  std::atomic<int32_t> m_program_status = 0;
  std::atomic<bool> m_stopping = false;
  std::vector<Loan> m_settings;
  void* m_instance = nullptr;
};

// Quotes and substitutions that a shell would act on.
constexpr std::string_view k_shell_bait = "it's \"$(false)\" `false`; false";

// Fails the trial if a command is empty, or has the bait in the script of a shell.
void examine_argv(const Strings& argv);

}  // namespace ralph
