ralph_tests(core_tests LIBRARIES cli)
# The keeper is found relative to the running program.
set_target_properties(core_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
