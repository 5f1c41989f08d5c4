ralph_tests(notifier_tests LIBRARIES delivery host NEEDS ralph-notifier-desktop ralph-notifier-discord
            ralph-notifier-ntfy ralph-notifier-slack ralph-notifier-webhook)
# The host looks for its keeper in ../lib.
set_target_properties(notifier_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
