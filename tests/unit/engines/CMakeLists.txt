set(engines amp claude codex command copilot cursor gemini opencode qwen zclaude)
list(TRANSFORM engines PREPEND ralph-engine-)
ralph_tests(engines_tests LIBRARIES common host NEEDS ${engines})
