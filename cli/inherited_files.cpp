#include "cli/inherited_files.hpp"

#include "run/run.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// It is not run unasked, because other tools have a script of this name that takes arguments.
constexpr const char* k_setup_script = ".claude/scripts/worktree-setup.sh";

// Every earlier runner's prompt asks for this tag.
bool is_loop_prompt(const fs::path& file) {
  return fs::is_regular_file(file)
         && read_file(file, 1U << 16U).value_or("").find("<promise>COMPLETE</promise>") != std::string::npos;
}

Strings loop_prompts(const fs::path& root) {
  Strings names;
  for (const char* folder : {"", "scripts/ralph/", "ralph-loop/"}) {
    for (const char* name : {"prompt.md", "prompt-claude.md", "prompt-amp.md", "prompt-github.md", "CODEX.md"}) {
      if (is_loop_prompt(root / folder / name)) {
        names.push_back(std::string(folder) + name);
      }
    }
  }
  return names;
}

}  // namespace

void InheritedFiles::before_run(Run& run) {
  for (const std::string& line : advice(run.origin)) {
    run.journal.note(line);
  }
}

Strings InheritedFiles::advice(const fs::path& root) const {
  Strings lines;
  if (const Strings prompts = m_chosen.prompt ? Strings() : loop_prompts(root); !prompts.empty()) {
    lines.push_back(fmt::format(
        "Not used: {}. Move your own rules to guardrails.md and delete the rest, or give a file with --prompt.",
        some_of(prompts)));
  }
  if (is_loop_prompt(root / "CLAUDE.md")) {
    lines.emplace_back(
        "CLAUDE.md has an earlier runner's instructions, and Claude Code reads it. Remove those that tell it to pick a "
        "story, as ralph gives it one.");
  }
  if (!m_chosen.setup && fs::exists(root / k_setup_script)) {
    lines.push_back(fmt::format(
        "Not run: {0}. To run it in each worktree, put `setup: bash {0}` in .ralph/config.yaml.", k_setup_script));
  }
  return lines;
}

}  // namespace ralph
