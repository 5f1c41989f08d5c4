ralph_tests(view_tests LIBRARIES scenario NEEDS ralph)
set_target_properties(view_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
