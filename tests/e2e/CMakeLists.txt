ralph_tests(e2e_tests LIBRARIES scenario NEEDS ralph)
# Nearly all of the time goes to reading GoogleTest's headers, so the files are compiled as one.
set_target_properties(e2e_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

foreach(name future exiting)
  add_library(ralph-engine-${name} MODULE plugins/${name}.c)
  target_include_directories(ralph-engine-${name} PRIVATE ${PROJECT_SOURCE_DIR}/sdk/include)
  set_target_properties(ralph-engine-${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY plugins)
  add_dependencies(e2e_tests ralph-engine-${name})
endforeach()
