// Feeds the input to every engine as its agent's output, and its first line as the agent's errors.
#include <cstdlib>

#include "../../support/fake_session.hpp"
#include "host/plugins.hpp"

namespace ralph {
namespace {

struct Engines {
  Plugins plugins{{RALPH_BUILD_DIR "/lib/ralph/plugins"}, [](std::string_view) {}};
  std::vector<std::unique_ptr<Engine>> all;

  Engines() {
    plugins.add_setting("command", {"command", "agent"});
    for (const char* name :
         {"amp", "claude", "codex", "command", "copilot", "cursor", "gemini", "opencode", "qwen", "zclaude"}) {
      all.push_back(plugins.engine(name));
    }
  }
};

const Engines& engines() {
  static const Engines loaded;
  return loaded;
}

}  // namespace
}  // namespace ralph

// libFuzzer follows only the libraries that are loaded before it starts.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  ralph::engines();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string output(reinterpret_cast<const char*>(data), size);
  for (const auto& engine : ralph::engines().all) {
    ralph::test::FakeSession session;
    session.processes = {{output, output.substr(0, output.find('\n')), static_cast<int>(size % 256)}};
    const ralph::Outcome outcome = engine->run({.program = "agent"}, session);
    // An exception in a parser would have skipped `end`.
    const bool unexplained = outcome.kind == ralph::Outcome::Kind::needs_person && outcome.fix.empty();
    if (!session.processes.front().ended || unexplained) {
      std::abort();
    }
  }
  return 0;
}
