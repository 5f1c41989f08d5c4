ralph_tests(e2e_tests LIBRARIES scenario NEEDS ralph)
# Nearly all of the time goes to reading GoogleTest's headers, so the files are compiled as one.
set_target_properties(e2e_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
