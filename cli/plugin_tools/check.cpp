#include "cli/plugin_tools/check.hpp"

#include <cstdlib>

#include "cli/plugin_tools/trials.hpp"
#include "cli/views/terminal.hpp"

namespace ralph {
namespace {

class Examination {
public:
  Examination() : m_scratch(fs::absolute(fs::temp_directory_path() / "ralph-check-XXXXXX")) {
    if (mkdtemp(m_scratch.data()) == nullptr) {
      fail_with_errno("create " + m_scratch);
    }
  }

  Examination(const Examination&) = delete;

  ~Examination() {
    std::error_code ignored;
    fs::remove_all(m_scratch, ignored);
  }

  Verdict::Kind hold(const Trial& trial) {
    const Verdict verdict = run_trial(trial, m_scratch);
    if (verdict.kind == Verdict::Kind::passed) {
      print("  ok       ", Tone::good);
      ++m_passed;
    } else if (verdict.kind == Verdict::Kind::skipped) {
      print("  skipped  ", Tone::warning);
    } else {
      print("  FAILED   ", Tone::bad);
      ++m_failed;
    }
    print_line(trial.claim);
    for (const std::string_view line : split(verdict.detail, '\n')) {
      print_line(fmt::format("             {}", line), Tone::faint);
    }
    flush_output();
    return verdict.kind;
  }

  bool conclude(size_t trials) const {
    print_line(fmt::format("\n{} passed, {} failed, {} not tested.", m_passed, m_failed, trials - m_passed - m_failed),
               m_failed == 0 ? Tone::good : Tone::bad);
    return m_failed == 0;
  }

private:
  std::string m_scratch;
  size_t m_passed = 0;
  size_t m_failed = 0;
};

std::vector<Trial> trials_of_its_kind(const Candidate& candidate) {
  switch (candidate.file.kind) {
  case PluginKind::engine:
    return engine_trials(candidate);
  case PluginKind::source:
    return source_trials(candidate);
  case PluginKind::notifier:
    return notifier_trials(candidate);
  case PluginKind::cost:
    return cost_trials(candidate);
  }
  return {};
}

}  // namespace

bool check_plugin(const Candidate& candidate) {
  const std::vector<Trial> basics = entry_trials(candidate);
  const std::vector<Trial> behaviour = trials_of_its_kind(candidate);
  const size_t count = basics.size() + behaviour.size();
  print_line(fmt::format("The {} `{}`", name_of(candidate.file.kind), candidate.file.name), Tone::strong);
  Examination examination;
  for (const Trial& trial : basics) {
    if (examination.hold(trial) != Verdict::Kind::passed) {
      return examination.conclude(count);
    }
  }
  for (const Trial& trial : behaviour) {
    if (examination.hold(trial) == Verdict::Kind::hung) {  // The others might each take as long.
      break;
    }
  }
  return examination.conclude(count);
}

}  // namespace ralph
