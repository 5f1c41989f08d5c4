# The recordings in tests/unit/engines/recordings make a good first corpus.
ralph_fuzzer(fuzz_engines SOURCES fuzz_engines.cpp LIBRARIES host)

# The engines are loaded as the program loads them, and find the sanitizers in the fuzzer.
set(engines amp claude codex command copilot cursor gemini opencode qwen zclaude)
list(TRANSFORM engines PREPEND ralph-engine-)
get_target_property(instrumentation fuzz_engines COMPILE_OPTIONS)
foreach(target IN LISTS engines ITEMS common)
  target_compile_options(${target} PRIVATE ${instrumentation})
  target_link_options(${target} PRIVATE LINKER:-z,undefs)
endforeach()
add_dependencies(fuzz_engines ${engines})
