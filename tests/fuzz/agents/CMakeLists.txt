ralph_fuzzer(fuzz_agents SOURCES agents_fuzzer.cpp LIBRARIES acp ollama common)
