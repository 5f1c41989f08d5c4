ralph_tests(ollama_tests LIBRARIES ollama system)
# The keeper is looked for in ../lib.
set_target_properties(ollama_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
